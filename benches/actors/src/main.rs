//! `pingpong` and `pipelined` on klique, actix and kameo, each on one thread:
//! `cargo bench --manifest-path benches/actors/Cargo.toml --bench actors`

#[path = "../../engine/meter.rs"]
#[expect(unused_imports, reason = "only the CPU time is needed here")]
mod meter;
mod on_actix;
mod on_kameo;
#[path = "../../engine/on_klique.rs"]
mod on_klique;
#[path = "../../engine/workload.rs"]
#[expect(dead_code, reason = "only two workloads run here")]
mod workload;

use tokio::runtime::Builder;

const SAMPLES: usize = 5;

fn main() {
    let runtime = || Builder::new_current_thread().enable_time().build().unwrap();
    println!("CPU ns a click, median of {SAMPLES}");
    println!(
        "{:<10} {:>8} {:>8} {:>8}",
        "workload", "klique", "actix", "kameo"
    );
    for name in ["pingpong", "pipelined"] {
        let klique = time(name, || runtime().block_on(on_klique::run(name)));
        let actix = time(name, || {
            actix::System::with_tokio_rt(runtime).block_on(on_actix::run(name))
        });
        let kameo = time(name, || runtime().block_on(on_kameo::run(name)));
        println!("{name:<10} {klique:>8.1} {actix:>8.1} {kameo:>8.1}");
    }
}

fn time(name: &str, run: impl Fn() -> u64) -> f64 {
    let expected = workload::expected(name);
    let mut samples = [(); SAMPLES].map(|()| {
        let started = meter::cpu_time();
        assert_eq!(run(), expected.answer);
        meter::cpu_time() - started
    });
    samples.sort();
    samples[SAMPLES / 2].as_nanos() as f64 / expected.messages as f64
}
