//! JSON for wordlist.
