;;; eglot-test.el --- The whole flow in eglot, which needs no plugin  -*- lexical-binding: t -*-

;; Run by `.ci/editors BINARY emacs', with the configuration that docs/editors.md shows.

(package-initialize)
(require 'eglot)
(require 'ert)

(defconst rexample-repository (expand-file-name "../.." (file-name-directory load-file-name)))

(push (file-name-directory (getenv "REXAMPLE")) exec-path)
(with-temp-buffer
  (insert-file-contents (expand-file-name "docs/editors.md" rexample-repository))
  (search-forward "```elisp")
  (eval (read (current-buffer)) t))

;; However busy the machine is, a menu has its candidates.
(setq-default eglot-workspace-configuration '((:rexample :menuTimeoutMs 0)))
(setq eglot-sync-connect t
      eglot-connect-timeout 60
      eglot-confirm-server-initiated-edits nil
      python-indent-guess-indent-offset nil)

(defun rexample-go (line &optional column)
  (deactivate-mark)
  (goto-char (point-min))
  (forward-line (1- line))
  (forward-char (or column 0)))

(defun rexample-line (line)
  (save-excursion
    (rexample-go line)
    (buffer-substring-no-properties (point) (line-end-position))))

(defun rexample-select (first last)
  (rexample-go first)
  (transient-mark-mode 1)
  (push-mark nil t t)
  (forward-line (1+ (- last first))))

(defun rexample-pick (title)
  "Run `eglot-code-actions' as a user does, and pick the first action that matches TITLE."
  (cl-letf ((last-nonmenu-event ?a)
            ((symbol-function 'completing-read)
             (lambda (_prompt items &rest _)
               (or (seq-find (apply-partially #'string-match-p title) (mapcar #'car items))
                   (ert-fail (mapcar #'car items))))))
    ;; With no command loop, nothing else sends the pending edits.
    (eglot--signal-textDocument/didChange)
    (call-interactively #'eglot-code-actions)
    (eglot--signal-textDocument/didChange)))

(defun rexample-hover ()
  (let ((hover (jsonrpc-request (eglot-current-server) :textDocument/hover (eglot--TextDocumentPositionParams))))
    (plist-get (plist-get hover :contents) :value)))

(ert-deftest rexample-infers-refines-and-inserts ()
  (let ((default-directory (file-name-as-directory (make-temp-file "rexample" t))))
    (unwind-protect
        (progn
          (copy-file (expand-file-name "fixtures/editors/jobs.log" rexample-repository) "jobs.log")
          (with-current-buffer (find-file-noselect "jobs.log")
            (text-mode)
            (apply #'eglot (eglot--guess-contact))
            (rexample-select 1 3)
            (rexample-pick "of 14 lines match")
            (rexample-go 2 1)
            (should (string-search (rexample-line 4) (rexample-hover)))

            (rexample-go 8 1)
            (rexample-pick "^Add as regex example")
            (should (string-search (concat "8: " (rexample-line 8)) (rexample-hover)))
            (rexample-go 14 1)
            (rexample-pick "^Add as regex counter-example")
            (should (rexample-hover))
            (rexample-pick "^Undo the last regex mark")
            (should-not (rexample-hover))

            ;; With no region eglot sends the word at the cursor, which here stands for the session.
            (rexample-go 8 1)
            (rexample-pick "of 15 lines match")
            (should (string-search (rexample-line 9) (rexample-hover))))

          (let ((regex (with-current-buffer "jobs.log" (rexample-line 9))))
            (write-region "re.compile(r\"\")\nre.compile()\n" nil "parser.py")
            (with-current-buffer (find-file-noselect "parser.py")
              (dolist (place '((1 13) (2 11)))
                (apply #'rexample-go place)
                (rexample-pick "^Insert last regex")
                (should (equal (rexample-line (car place)) (format "re.compile(r\"%s\")" regex)))))))
      (eglot-shutdown-all)
      (delete-directory default-directory t))))

;;; eglot-test.el ends here
