//! Any game of pieces, given as a list of its moves. It serves graphs, files of moves, and boards
//! of over 64 cells.

use super::set::Set;
use super::{Batch, PieceGame, Shortcuts, Widest};
use crate::system::kernel::Kernel;
use crate::system::sort::sort;

/// The images of a component are compared only while it has at least this share of the pieces.
/// Smaller components are seldom met in two positions, and are so many that turning them would cost
/// more than it saves.
const TURNED_SHARE: usize = 3;

/// The rules of a game on pieces that are numbered from 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    /// For each piece, how much later a move that starts there is tried, as for
    /// [`PieceGame::order`].
    pub(crate) delays: Vec<i32>,
    /// For each move, the pieces that it needs, and all that it takes if they are there.
    pub(crate) moves: Vec<[Widest; 2]>,
    /// Ways to exchange the pieces, each as the image of every piece. Those that would change the
    /// moves are ignored.
    pub(crate) images: Vec<Vec<u8>>,
}

pub(super) struct ListedMoves<const N: usize> {
    /// For each piece, what the moves need and take whose first piece it is.
    moves: Vec<Vec<[Set<N>; 2]>>,
    delays: Vec<i32>,
    /// For each piece, those that it must share a component with. Each move links the pieces that
    /// it needs in a chain, and links the first of them with all others that it takes.
    links: Vec<Set<N>>,
    /// The pieces that are all that some move needs.
    alone: Set<N>,
    /// The symmetries of the rules.
    images: Vec<Vec<u8>>,
    shortcuts: Shortcuts,
    kernel: Kernel,
}

fn image<const N: usize>(set: Set<N>, images: &[u8]) -> Set<N> {
    let mut image = Set::EMPTY;
    set.each(|piece| image = image | Set::of(images[piece].into()));
    image
}

impl<const N: usize> ListedMoves<N> {
    pub(super) fn new(
        Moves { delays, moves: all, mut images }: Moves,
        shortcuts: Shortcuts,
        kernel: Kernel,
    ) -> Self {
        let (mut moves, mut links) =
            (vec![Vec::new(); delays.len()], vec![Set::EMPTY; delays.len()]);
        let (mut all, mut alone) =
            (Vec::from_iter(all.into_iter().map(|pair| pair.map(Set::resized::<N>))), Set::EMPTY);
        sort(&mut all);
        all.dedup();
        for &[needs, takes] in &all {
            let Some(first) = needs.first() else { continue };
            let mut link = |one: usize, other: usize| {
                (links[one], links[other]) =
                    (links[one] | Set::of(other), links[other] | Set::of(one));
            };
            let mut last = first;
            (needs - Set::of(first)).each(|piece| link(std::mem::replace(&mut last, piece), piece));
            (takes - needs).each(|piece| link(first, piece));
            moves[first].push([needs, takes]);
            alone = if last == first { alone | needs } else { alone };
        }
        images.retain(|images| {
            all.iter().all(|pair| all.contains(&pair.map(|set| image(set, images))))
        });
        Self { moves, delays, links, alone, images, shortcuts, kernel }
    }

    /// Passes `visit` the pieces that each legal move needs, and those that it takes.
    #[inline(always)]
    fn each_move(&self, set: Set<N>, mut visit: impl FnMut(Set<N>, Set<N>)) {
        set.each(|first| {
            let legal = self.moves[first].iter().filter(|[needs, _]| (*needs - set).is_empty());
            legal.for_each(|&[needs, takes]| visit(needs, takes & set));
        })
    }

    /// The component of the first piece.
    #[inline(always)]
    fn first_component(&self, set: Set<N>) -> Set<N> {
        let Some(first) = set.first() else { return set };
        let (mut component, mut done) = (Set::of(first), Set::EMPTY);
        while let Some(piece) = (component - done).first().filter(|_| component != set) {
            (component, done) = (component | self.links[piece] & set, done | Set::of(piece));
        }
        component
    }

    /// The set without the pieces that are no move alone, and have no link.
    fn without_idle(&self, set: Set<N>) -> Set<N> {
        let mut idle = Set::EMPTY;
        (set - self.alone).each(|piece| {
            idle = if (self.links[piece] & set).is_empty() { idle | Set::of(piece) } else { idle };
        });
        set - idle
    }

    /// The least image of a large component, or `None` if it is known to have the value 0.
    ///
    /// That is so if it is its own image under a symmetry that exchanges pieces in pairs, and no
    /// move takes a piece that its image needs. The second player then answers each move by its
    /// image.
    fn least_image(&self, component: Set<N>) -> Option<Set<N>> {
        let mut least = component;
        for images in &self.images {
            let turned = image(component, images);
            if turned == component && self.shortcuts.mirrors {
                let mut is_safe = (0..)
                    .zip(images)
                    .all(|(piece, &it)| usize::from(images[usize::from(it)]) == piece);
                self.each_move(component, |needs, takes| {
                    is_safe &= (image(needs, images) & takes).is_empty()
                });
                if is_safe {
                    return None;
                }
            }
            least = least.min(turned);
        }
        Some(if self.shortcuts.turns { least } else { component })
    }

    #[inline(always)]
    fn split_inline(&self, batch: &mut Batch<N>) {
        let (Shortcuts { splits, drops_idle, counts_stars, .. }, mut done, mut kept) =
            (self.shortcuts, 0, 0);
        while done < batch.len {
            let (set, owner) = (Set(batch.sets[done]), batch.owners[done]);
            let mut component = if splits { self.first_component(set) } else { set };
            if component != set {
                (batch.sets[batch.len], batch.owners[batch.len]) = ((set - component).0, owner);
                batch.len += 1;
                batch.make_room();
            }
            done += 1;
            if drops_idle && (!splits || component.len() == 1) {
                component = self.without_idle(component);
            }
            let size = component.len() as usize;
            if size == 1 && counts_stars && !(component & self.alone).is_empty() {
                batch.known[owner as usize] ^= 1;
                continue;
            }
            let is_large = size * TURNED_SHARE >= self.links.len();
            if let Some(least) =
                if is_large { self.least_image(component) } else { Some(component) }
                    .filter(|_| size > 0)
            {
                (batch.sets[kept], batch.owners[kept]) = (least.0, owner);
                kept += 1;
            }
        }
        batch.len = kept;
    }
}

impl<const N: usize> PieceGame<N> for ListedMoves<N> {
    fn moves(&self, component: Set<N>, moves: &mut Vec<Set<N>>) {
        self.each_move(component, |_, takes| moves.push(takes));
    }

    fn split(&self, batch: &mut Batch<N>) {
        self.kernel.run(
            #[inline(always)]
            || self.split_inline(batch),
        )
    }

    fn weigh(&self, batch: &Batch<N>, weights: &mut Vec<u32>) {
        weights.clear();
        weights.extend(batch.sets().map(Set::len));
    }

    fn order(&self, component: Set<N>, _: &[Set<N>], delays: &mut [i32]) {
        let mut delays = delays.iter_mut();
        self.each_move(component, |needs, _| {
            delays
                .next()
                .into_iter()
                .zip(needs.first())
                .for_each(|(delay, first)| *delay = self.delays[first]);
        });
    }
}
