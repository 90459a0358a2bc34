//! Fits the weights of the Skeleton search, and prints `src/skeleton/heuristic/weights.txt`.

fn main() {
    print!("{}", klique::skeleton::training::fit_weights());
}
