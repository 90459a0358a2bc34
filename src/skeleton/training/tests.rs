use super::descent::Pass;
use super::*;

fn some_examples(rng: &mut Rng) -> Vec<Example> {
    let (language, weights) = (Language::new(), Weights::shipped());
    let of_a_game = |aim| Game::generate(&language, aim, weights, rng).examples(weights, 8, rng);
    let examples: Vec<_> = [Aim::Points, Aim::EveryWord]
        .into_iter()
        .flat_map(of_a_game)
        .collect();
    assert!(examples.len() > 500);
    examples
}

#[test]
fn the_shipped_weights_print_as_their_file() {
    assert_eq!(
        print(Weights::shipped()),
        include_str!("../heuristic/weights.txt").replace('\r', "")
    );
}

#[test]
fn the_beam_judges_nearly_as_the_network_in_floating_point_does() {
    let examples = some_examples(&mut Rng::new(1));
    let error = |example: &Example| {
        let (network, layout) = (&Weights::shipped().network, &example.layouts[0]);
        (Pass::default().forward(network, &example.context, layout) - layout.correction).abs()
    };
    let mean = examples.iter().map(error).sum::<f32>() / examples.len() as f32;
    assert!(mean < 0.1, "{mean}");
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    const STEP: f32 = 2e-4;
    let mut rng = Rng::new(2);
    let examples = some_examples(&mut rng);
    let total = |network: &Network, gradient: &mut Network| -> f64 {
        let mut pass = Pass::default();
        let output = |Example {
                          context, layouts, ..
                      }: &Example| {
            let output = pass.forward(network, context, &layouts[0]);
            pass.backward(network, context, &layouts[0], 1.0, gradient);
            f64::from(output)
        };
        examples.iter().step_by(10).map(output).sum()
    };
    let (shipped, mut gradient) = (&Weights::shipped().network, Network::ZERO);
    total(shipped, &mut gradient);
    // The last part estimates moves, and has no say in the promise.
    for (part, slopes) in gradient.parts()[..6].iter().enumerate() {
        let [up, down] = [STEP, -STEP].map(|step| {
            let (mut moved, mut unused) = (Network::clone(shipped), Network::ZERO);
            for (weight, slope) in moved.parts()[part].iter_mut().zip(slopes.iter()) {
                *weight += step * slope.signum();
            }
            total(&moved, &mut unused)
        });
        let expected: f32 = slopes.iter().map(|slope| 2.0 * STEP * slope.abs()).sum();
        let ratio = (up - down) / f64::from(expected);
        assert!((ratio - 1.0).abs() < 0.05, "part {part}: {ratio}");
    }
}
