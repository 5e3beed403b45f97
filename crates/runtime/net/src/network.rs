use crate::Matrix;
use crate::kernels::{Batch, Kernels, Tanh, weigh};

/// A feed-forward network: hidden layers of tanh units, then a linear layer of scores.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// Each has a column for each of its units: a row for each of its inputs, and last the biases.
    pub(crate) layers: Vec<Matrix>,
}

/// Each layer's values. One serves any networks in turn, and stops allocating
/// once it has met the largest.
#[derive(Clone, Debug, Default)]
pub struct Activations {
    values: Vec<Matrix>,
    backwards: bool,
}

impl Network {
    /// Random weights at Glorot's scale. `widths` counts the inputs and then each layer's units,
    /// and `unit` draws from 0 to 1.
    pub fn new(widths: &[usize], mut unit: impl FnMut() -> f64) -> Self {
        let layer = |pair: &[usize]| {
            let (inputs, units) = (pair[0], pair[1]);
            let bound = (6.0 / (inputs + units) as f64).sqrt();
            let weight =
                |row, _| if row == inputs { 0.0 } else { ((2.0 * unit() - 1.0) * bound) as f32 };
            Matrix::from_fn(inputs + 1, units, weight)
        };
        Self { layers: widths.windows(2).map(layer).collect() }
    }

    /// The same, but for a last layer that gives about these scores, whatever the inputs.
    #[cfg(feature = "train")]
    pub fn starting_at(mut self, scores: &[f32]) -> Self {
        if let Some(layer) = self.layers.last_mut() {
            layer.padded_mut().iter_mut().for_each(|weight| *weight *= 0.1);
            layer.row_mut(layer.rows() - 1).copy_from_slice(scores);
        }
        self
    }

    /// None unless each layer has a row for each unit of the one before, and a row of biases.
    pub fn from_layers(layers: Vec<Matrix>) -> Option<Self> {
        let is_whole = !layers.is_empty()
            && layers.iter().all(|layer| layer.rows() > 1 && layer.columns() > 0)
            && layers.windows(2).all(|pair| pair[0].columns() + 1 == pair[1].rows());
        is_whole.then_some(Self { layers })
    }

    /// One network whose scores are the mean of those of some that have one shape.
    pub fn mean_of(members: &[Self]) -> Self {
        let (count, depth) = (members.len(), members[0].layers.len());
        let layer = |index: usize| {
            let (inputs, units) =
                (members[0].layers[index].rows() - 1, members[0].layers[index].columns());
            // The members share the first layer's inputs and the last one's units, and nothing else.
            let [row_copies, column_copies] =
                [index == 0, index + 1 == depth].map(|is_shared| if is_shared { 1 } else { count });
            Matrix::from_fn(inputs * row_copies + 1, units * column_copies, |row, column| {
                let is_bias = row == inputs * row_copies;
                let owns = |&member: &usize| {
                    (is_bias || index == 0 || member == row / inputs)
                        && (index + 1 == depth || member == column / units)
                };
                let weight = |member: usize| {
                    members[member].layers[index].row(if is_bias { inputs } else { row % inputs })
                        [column % units]
                };
                (0..count).filter(owns).map(weight).sum::<f32>() * column_copies as f32
                    / count as f32
            })
        };
        Self { layers: (0..depth).map(layer).collect() }
    }

    pub fn layers(&self) -> &[Matrix] {
        &self.layers
    }

    pub fn inputs(&self) -> usize {
        self.layers[0].rows() - 1
    }

    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1].columns()
    }

    /// The scores for one pattern.
    pub fn infer<'a>(
        &self,
        kernels: Kernels,
        pattern: &'a [f32],
        Activations { values, backwards }: &'a mut Activations,
    ) -> &'a [f32] {
        debug_assert_eq!(pattern.len(), self.inputs());
        if values.len() < self.layers.len() {
            values.resize_with(self.layers.len(), Matrix::default);
        }
        *backwards = !*backwards;
        let mut inputs = pattern;
        for (index, (layer, units)) in self.layers.iter().zip(values).enumerate() {
            units.reshape(1, layer.columns());
            weigh(kernels, layer, inputs, units.padded_mut(), *backwards);
            if index + 1 < self.layers.len() {
                kernels.run(Tanh(units.padded_mut()));
            }
            inputs = units.row(0);
        }
        inputs
    }

    /// A row of scores for each pattern, which are those that [`Self::infer`] gives.
    pub fn infer_all<'a>(
        &self,
        kernels: Kernels,
        patterns: &'a Matrix,
        Activations { values, backwards }: &'a mut Activations,
    ) -> &'a Matrix {
        if values.len() < self.layers.len() {
            values.resize_with(self.layers.len(), Matrix::default);
        }
        let mut inputs = patterns;
        for (index, (layer, units)) in self.layers.iter().zip(values).enumerate() {
            units.reshape(inputs.rows(), layer.columns());
            let (mut row, stride) = (0, layer.stride());
            while row < inputs.rows() {
                let sums = &mut units.padded_mut()[row * stride..];
                if row + Batch::PATTERNS <= inputs.rows() && Batch::suits(layer) {
                    let patterns = std::array::from_fn(|it| inputs.row(row + it));
                    kernels.run(Batch { layer, patterns, sums });
                    row += Batch::PATTERNS;
                } else {
                    weigh(kernels, layer, inputs.row(row), &mut sums[..stride], *backwards);
                    row += 1;
                }
            }
            if index + 1 < self.layers.len() {
                kernels.run(Tanh(units.padded_mut()));
            }
            inputs = units;
        }
        *backwards = !*backwards;
        inputs
    }
}
