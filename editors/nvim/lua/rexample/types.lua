---@meta
-- The shapes of docs/protocol.md, and of a call to a subcommand.

---@class rexample.Candidate
---@field regex string
---@field gist string What tells it from the others.
---@field confidence? number The expected F1 of its matches, from 0 to 1.
---@field difference? string How its matches differ from those of the first.
---@field summary string

---@class rexample.Session
---@field uri string
---@field candidates rexample.Candidate[]
---@field chosen integer From 0.
---@field question? { range: lsp.Range, subject: string, context: string }
---@field insertsBelow boolean
---@field stop "finished"|"steps"|"timeout"|"cancelled"

---@class rexample.Mark
---@field range lsp.Range
---@field text string
---@field wanted boolean

---@class rexample.Trial
---@field line? integer Where the regex is, from 0.
---@field summary string

---@class rexample.Matches
---@field version integer
---@field matches lsp.Range[]
---@field truncated boolean
---@field groups? lsp.Range[][]
---@field examples lsp.Range[]
---@field counterExamples lsp.Range[]

---@class rexample.Table
---@field text string
---@field rows lsp.Position[]
---@field truncated boolean
---@field missedCount integer
---@field missed rexample.MissedLine[]

---@class rexample.MissedLine
---@field textLine integer
---@field range lsp.Range

---@class rexample.Kind
---@field id integer
---@field template string
---@field count integer
---@field bar string
---@field level string? The highest level of its lines.
---@field timeSpan string? The times of its first and last line.
---@field hidden boolean
---@field examples lsp.Range[]

---@class rexample.Hidden
---@field stretches integer[][] The first and the last row of each.
---@field summary string

---@class rexample.Style
---@field flavor? string
---@field captures? boolean
---@field short? boolean

---@class rexample.Rendered
---@field text string
---@field group integer
---@field multiline boolean

---@class rexample.Call
---@field buffer integer
---@field selection? lsp.Range[] Absent when there is neither a range nor a Visual selection.
---@field arguments string[] The words after the subcommand.
---@field bang? boolean
