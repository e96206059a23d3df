//! Holds back Ctrl-C and its like while files are half changed.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag};

#[cfg(unix)]
const ENDING: &[c_int] = &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const ENDING: &[c_int] = consts::TERM_SIGNALS;

/// A handler cannot be taken back, so one set serves the whole process.
static FLAGS: LazyLock<io::Result<Flags>> = LazyLock::new(Flags::register);

struct Flags {
    ends_at_once: Arc<AtomicBool>,
    has_arrived: Arc<AtomicBool>,
}

/// While this lives, a signal is noted and does not end the process.
pub(super) struct Interrupts(&'static Flags);

impl Interrupts {
    pub(super) fn defer() -> anyhow::Result<Interrupts> {
        let flags = FLAGS.as_ref()?;
        flags.ends_at_once.store(false, Ordering::SeqCst);
        Ok(Interrupts(flags))
    }

    pub(super) fn check(&self) -> anyhow::Result<()> {
        anyhow::ensure!(!self.0.has_arrived.load(Ordering::SeqCst), "interrupted");
        Ok(())
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        self.0.ends_at_once.store(true, Ordering::SeqCst);
    }
}

impl Flags {
    fn register() -> io::Result<Flags> {
        let flags = Flags { ends_at_once: Arc::default(), has_arrived: Arc::default() };
        for &signal in ENDING {
            flag::register_conditional_default(signal, Arc::clone(&flags.ends_at_once))?;
            flag::register(signal, Arc::clone(&flags.has_arrived))?;
        }
        // With a handler, a write past the limit on file size fails like any other.
        #[cfg(unix)]
        flag::register(consts::SIGXFSZ, Arc::default())?;
        Ok(flags)
    }
}
