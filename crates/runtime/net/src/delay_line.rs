/// The latest frames of inputs, in a ring.
#[derive(Clone, Debug)]
pub struct DelayLine {
    cells: Box<[f32]>,
    width: usize,
    depth: usize,
    /// How many frames there have been.
    count: usize,
}

impl DelayLine {
    pub fn new(width: usize, longest_delay: usize) -> Self {
        let depth = longest_delay + 1;
        Self { cells: vec![0.0; width * depth].into(), width, depth, count: 0 }
    }

    /// Its cells and its count of frames, to save or restore.
    pub fn state(&mut self) -> (&mut [f32], &mut usize) {
        (&mut self.cells, &mut self.count)
    }

    /// Makes room for a new frame, which the caller fills.
    pub fn advance(&mut self) -> &mut [f32] {
        let slot = self.count % self.depth;
        self.count += 1;
        &mut self.cells[slot * self.width..][..self.width]
    }

    /// Adds the latest frame again, for a moment that was missed.
    pub fn repeat(&mut self) {
        let (from, to) = (self.count.saturating_sub(1) % self.depth, self.count % self.depth);
        self.cells.copy_within(from * self.width..(from + 1) * self.width, to * self.width);
        self.count += 1;
    }

    /// Each frame, from the latest back to the longest delay. The first stands for those before it.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        let last = self.count.saturating_sub(1);
        let latest = last % self.depth;
        (0..self.depth).map(move |delay| {
            let slot = latest + self.depth - delay.min(last);
            let slot = if slot < self.depth { slot } else { slot - self.depth };
            &self.cells[slot * self.width..][..self.width]
        })
    }
}
