//! All code that depends on the operating system.
//!
//! `.ci/systems` compiles this file alone for Windows and macOS with Rust 1.96. It may therefore use only that
//! version's standard library and the `[target.*]` dependencies of `Cargo.toml`, and no other module of this crate.

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// The device and inode number of a file, or their Windows equivalents. All links to a file have the same ID.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

/// The message for a file that [`open_for_writing`] finds in use.
const FILE_IN_USE: &str = "another process has it open for writing";

#[cfg(unix)]
mod unix {
    use std::collections::HashSet;
    use std::fs::{self, DirEntry, File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command};
    use std::sync::{Arc, LazyLock, Once};

    use rustix::fs::OFlags;
    use rustix::process::{Pid, Signal};

    use super::{FILE_IN_USE, FileId};

    /// The keys that end terminal input.
    pub const END_OF_INPUT_KEYS: &str = "Ctrl-D";
    /// The shell's exit codes for a program that is missing or not executable.
    pub const COMMAND_NOT_FOUND_CODES: &[i32] = &[126, 127];

    /// Returns the ID of the file at `path`, following symbolic links.
    pub fn get_file_id(path: &Path) -> io::Result<FileId> {
        fs::metadata(path).map(|metadata| FileId(metadata.dev(), metadata.ino()))
    }

    /// Returns a value that changes when the file is written to or replaced.
    pub fn get_file_version(metadata: &Metadata) -> impl PartialEq + use<> {
        (metadata.ino(), metadata.len(), metadata.modified().ok(), metadata.ctime(), metadata.ctime_nsec())
    }

    /// Opens `path` for writing. Fails if `/proc` showed a writer of that file at the time of the first call.
    pub fn open_for_writing(path: &Path) -> io::Result<File> {
        static FILES_WITH_WRITERS: LazyLock<HashSet<FileId>> = LazyLock::new(find_files_with_writers);
        if FILES_WITH_WRITERS.contains(&get_file_id(path)?) {
            return Err(io::Error::other(FILE_IN_USE));
        }
        File::options().write(true).open(path)
    }

    /// Scans the descriptors of every process that we may inspect. The result is empty without Linux's `/proc`.
    ///
    /// This process is included: it has not opened an input for writing yet, so such a descriptor is inherited.
    fn find_files_with_writers() -> HashSet<FileId> {
        let list_directory = |path: &Path| fs::read_dir(path).into_iter().flatten().flatten();
        let is_process = |entry: &DirEntry| entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit);
        let mut ids = HashSet::new();
        for process in list_directory(Path::new("/proc")).filter(is_process).map(|entry| entry.path()) {
            let writable = list_directory(&process.join("fdinfo")).filter(|entry| is_writable(&entry.path()));
            ids.extend(writable.filter_map(|entry| get_file_id(&process.join("fd").join(entry.file_name())).ok()));
        }
        ids
    }

    fn is_writable(fdinfo_path: &Path) -> bool {
        let fdinfo = fs::read_to_string(fdinfo_path).unwrap_or_default();
        let flags = fdinfo.lines().find_map(|line| u32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
        flags.is_some_and(|flags| OFlags::from_bits_retain(flags).intersects(OFlags::WRONLY | OFlags::RDWR))
    }

    /// Copies the owner, permissions and extended attributes of `path` to `temporary_path`. Returns whether renaming
    /// the latter over the former then changes only the content, which also requires that there is no hard link.
    pub fn prepare_rename(temporary_file: &File, temporary_path: &Path, path: &Path, metadata: &Metadata) -> bool {
        let list_attributes = |path: &Path| xattr::list(path).into_iter().flatten();
        let copy_attribute = |name| {
            xattr::get(path, &name).and_then(|value| xattr::set(temporary_path, &name, &value.unwrap_or_default()))
        };
        metadata.nlink() == 1
            && fchown(temporary_file, Some(metadata.uid()), Some(metadata.gid())).is_ok()
            && list_attributes(path).map(copy_attribute).all(|result| result.is_ok())
            && temporary_file.set_permissions(metadata.permissions()).is_ok()
            && list_attributes(path).count() == list_attributes(temporary_path).count()
    }

    /// Makes a write past the file size limit return an error instead of terminating the process.
    pub fn handle_file_size_signal() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())));
    }

    /// Returns a command that runs `script` in the system's shell, in a new process group.
    pub fn build_shell_command(script: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(script).process_group(0);
        command
    }

    /// Kills `leader`, which [`build_shell_command`] started, and its descendants.
    pub fn kill_process_group(leader: &mut Child) {
        let _ = rustix::process::kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
}

/// The functions are documented in the Unix module.
#[cfg(windows)]
mod windows {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command};

    use super::{FILE_IN_USE, FileId};

    pub const END_OF_INPUT_KEYS: &str = "Ctrl-Z and Enter";
    pub const COMMAND_NOT_FOUND_CODES: &[i32] = &[9009];

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    /// Keeps Ctrl-C from reaching an oracle, whose exit would count as a rejection.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub fn get_file_id(path: &Path) -> io::Result<FileId> {
        // Access mode 0 reads only metadata, so it conflicts with no other handle.
        let information = winapi_util::file::information(File::options().access_mode(0).open(path)?)?;
        Ok(FileId(information.volume_serial_number(), information.file_index()))
    }

    pub fn get_file_version(metadata: &Metadata) -> impl PartialEq + use<> {
        (metadata.len(), metadata.modified().ok(), metadata.created().ok())
    }

    /// The share mode fails while there is another writer, and excludes new ones.
    pub fn open_for_writing(path: &Path) -> io::Result<File> {
        File::options().write(true).share_mode(FILE_SHARE_READ).open(path).map_err(|error| {
            if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) { io::Error::other(FILE_IN_USE) } else { error }
        })
    }

    /// A rename would drop the access control list and the alternate data streams.
    pub fn prepare_rename(_temporary_file: &File, _temporary_path: &Path, _path: &Path, _metadata: &Metadata) -> bool {
        false
    }

    pub fn handle_file_size_signal() {}

    pub fn build_shell_command(script: &str) -> Command {
        let mut command = Command::new("cmd");
        // `cmd /C` exits with 1 for a missing program, which counts as a rejection; only ERRORLEVEL has 9009. The caret
        // and `call` delay its expansion until `script` has run. `/D` skips AutoRun, which could print.
        command.raw_arg(format!("/D /S /C \"{script}& call exit %^ERRORLEVEL%\""));
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
        command
    }

    pub fn kill_process_group(leader: &mut Child) {
        if let Ok(None) = leader.try_wait() {
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.id().to_string()]).output();
        }
    }
}
