//! Decides sums under the misère rule, by a depth-first walk that stops at the first winning move.

use super::values::Values;
use super::{Component, Graph, Meter, Numbering, Options};
use crate::error::Result;
use crate::oracle::Outcome;

/// The steps for each component of each sum that the walk looks up.
const STEPS_A_COMPONENT: u64 = 2;

/// The transposition table. A sum is kept as those of its components that have a move, in rising
/// order.
#[derive(Debug, Default)]
pub(super) struct Sums {
    numbering: Numbering<Component>,
    /// By the number of a sum.
    outcomes: Vec<Outcome>,
    /// By component, once it has been asked.
    has_move: Vec<Option<bool>>,
}

/// A sum whose moves are being tried.
struct Frame {
    sum: Vec<Component>,
    /// The options of all its components.
    options: Options,
    /// The moves that are still to be tried, with the most promising last.
    moves: Vec<Move>,
}

#[derive(Clone, Copy)]
struct Move {
    /// The index of the component in its sum.
    component: usize,
    /// The index of the option that takes its place.
    option: usize,
    /// The value that it leaves under the normal rule, or 2 if that is larger.
    rank: u32,
}

impl Frame {
    fn bytes(&self) -> u64 {
        let moves = self.moves.capacity() * size_of::<Move>();
        (size_of::<Self>() + size_of_val(&self.sum[..]) + moves) as u64 + 2 * self.options.bytes()
    }
}

impl Sums {
    pub(super) fn bytes(&self) -> u64 {
        self.numbering.bytes() + (self.outcomes.len() + self.has_move.len()) as u64
    }

    /// Who wins `sum`. Play from it must have no cycle.
    pub(super) fn outcome(
        &mut self,
        graph: &mut dyn Graph,
        values: &mut Values,
        sum: &[Component],
        meter: &mut Meter<'_>,
    ) -> Result<Outcome> {
        let mut walk = Walk { known: self, graph, values, meter };
        sum.iter().try_for_each(|&component| walk.meet(component))?;
        let mut left = Vec::from_iter(sum.iter().copied().filter(|&it| walk.known.has_move(it)));
        left.sort_unstable();
        let (mut stack, mut stack_bytes) = (Vec::<Frame>::new(), 0);
        loop {
            // Either `left` is decided at once, or it goes on the stack, where no move has won so
            // far.
            let mut outcome = walk.at_once(&left);
            if outcome.is_none() {
                let (frame, has_won) = walk.open(&left)?;
                stack_bytes += frame.bytes();
                stack.push(frame);
                let Walk { known, graph, values, meter } = &mut walk;
                meter.hold(graph.bytes() + values.bytes() + known.bytes() + stack_bytes)?;
                outcome = has_won.then_some(Outcome::Losing);
            }
            // Here `outcome` is that of the sum which the top frame's last move has left.
            loop {
                let Some(frame) = stack.last_mut() else {
                    return Ok(outcome.expect("a frame that is closed leaves its outcome"));
                };
                let has_won = outcome == Some(Outcome::Losing);
                if let Some(taken) = frame.moves.pop().filter(|_| !has_won) {
                    walk.known.after(frame, taken, &mut left);
                    break;
                }
                let own = Outcome::losing_if(!has_won);
                walk.known.numbering.number(&frame.sum)?;
                walk.known.outcomes.push(own);
                (outcome, stack_bytes) = (Some(own), stack_bytes - frame.bytes());
                stack.pop();
            }
        }
    }

    fn has_move(&self, component: Component) -> bool {
        self.has_move[component as usize] == Some(true)
    }

    /// Sets `left` to the sum that a move leaves.
    fn after(&self, Frame { sum, options, .. }: &Frame, taken: Move, left: &mut Vec<Component>) {
        left.clear();
        left.extend(sum[..taken.component].iter().chain(&sum[taken.component + 1..]));
        let components = options.components[options.span(taken.option)].iter().copied();
        left.extend(components.filter(|&component| self.has_move(component)));
        left.sort_unstable();
    }
}

struct Walk<'a, 'b> {
    known: &'a mut Sums,
    graph: &'a mut dyn Graph,
    values: &'a mut Values,
    meter: &'a mut Meter<'b>,
}

impl Walk<'_, '_> {
    /// Learns whether `component` has a move, unless that is known.
    #[inline]
    fn meet(&mut self, component: Component) -> Result<()> {
        let (has_move, index) = (&mut self.known.has_move, component as usize);
        if index >= has_move.len() {
            has_move.resize(index + 1, None);
        }
        if has_move[index].is_none() {
            let mut options = Options::default();
            self.graph.options(component, true, &mut options, self.meter)?;
            has_move[index] = Some(options.len() > 0);
        }
        Ok(())
    }

    /// The outcome of `sum`, if it takes no search. Whoever has no move has won.
    fn at_once(&self, sum: &[Component]) -> Option<Outcome> {
        let remembered = || Some(self.known.outcomes[self.known.numbering.find(sum)? as usize]);
        let at_the_end = sum.is_empty().then_some(Outcome::Winning);
        at_the_end.or_else(|| self.graph.known_outcome(sum)).or_else(remembered)
    }

    /// The frame of `sum`, and whether one of its moves is already known to win.
    fn open(&mut self, sum: &[Component]) -> Result<(Frame, bool)> {
        let mut frame = Frame { sum: sum.into(), options: Options::default(), moves: Vec::new() };
        let xor = self.xor(sum)?;
        for component in (0..sum.len()).filter(|&at| sum.get(at + 1) != Some(&sum[at])).rev() {
            let (first, others) =
                (frame.options.len(), xor ^ self.xor(&sum[component..=component])?);
            self.graph.options(sum[component], false, &mut frame.options, self.meter)?;
            for option in first..frame.options.len() {
                let components = &frame.options.components[frame.options.span(option)];
                frame.moves.push(Move {
                    component,
                    option,
                    rank: (others ^ self.xor(components)?).min(2),
                });
            }
            self.meter.hold(frame.bytes())?;
        }
        // Most large positions play as under the normal rule, so the moves that win there come
        // first.
        frame.moves.sort_by_key(|taken| taken.rank);
        // Every move is looked up before any is searched, since one that is known to win saves all
        // that work.
        let (mut left, mut open) = (Vec::new(), Vec::new());
        for &taken in &frame.moves {
            self.known.after(&frame, taken, &mut left);
            self.meter.spend(STEPS_A_COMPONENT * left.len() as u64)?;
            match self.at_once(&left) {
                Some(Outcome::Losing) => return Ok((frame, true)),
                Some(Outcome::Winning) => {}
                None => open.push(taken),
            }
        }
        open.reverse();
        Ok((Frame { moves: open, ..frame }, false))
    }

    /// The xor of the components' values. It also [meets](Self::meet) them.
    #[inline]
    fn xor(&mut self, components: &[Component]) -> Result<u32> {
        components.iter().try_fold(0, |xor, &component| {
            self.meet(component)?;
            Ok(xor ^ self.values.of(self.graph, component, self.meter)?)
        })
    }
}
