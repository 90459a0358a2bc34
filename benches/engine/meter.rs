//! What the operating system says this process has used.

pub use imp::{cpu_time, peak_memory};

#[cfg(unix)]
mod imp {
    use std::time::Duration;

    #[allow(unsafe_code)]
    fn usage() -> libc::rusage {
        // SAFETY: `rusage` is plain integers, and `getrusage` only writes to the one it is given.
        unsafe {
            let mut usage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage
        }
    }

    /// The CPU time of all threads, in the program and in the kernel.
    pub fn cpu_time() -> Duration {
        let usage = usage();
        let duration =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        duration(usage.ru_utime) + duration(usage.ru_stime)
    }

    /// The most resident memory so far, in bytes.
    pub fn peak_memory() -> f64 {
        let unit = if cfg!(target_vendor = "apple") {
            1.0
        } else {
            1024.0
        };
        usage().ru_maxrss as f64 * unit
    }
}

/// Without `getrusage`, the time is the wall's and memory is not measured.
#[cfg(not(unix))]
mod imp {
    use std::sync::LazyLock;
    use std::time::{Duration, Instant};

    pub fn cpu_time() -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    pub fn peak_memory() -> f64 {
        f64::NAN
    }
}
