//! No message from another machine makes a decoder or its checks panic.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klique::nats::fuzz::messages(bytes));
