//! Small slabs, so that boards within a brute force's reach use every level of the solver.

use std::num::NonZeroUsize;

use super::vector::Portable;
use super::*;
use crate::brute;
use crate::kernel::Kernel;

fn cases() -> impl Iterator<Item = (Name, Vec<u8>)> {
    let shapes = [(1, 19), (19, 1), (2, 9), (9, 2), (3, 6), (6, 3), (4, 5), (5, 4)];
    shapes.into_iter().zip([Rule::Misere, Rule::Normal].into_iter().cycle()).map(
        |((rows, columns), rule)| {
            let truth = brute::packed(&brute::brom_losing(rows, columns, rule == Rule::Misere));
            (Name { shape: Shape::new(rows, columns).unwrap(), rule }, truth)
        },
    )
}

#[test]
fn any_slab_size_kernel_and_thread_count_agrees_with_brute_force() {
    for (name, truth) in cases() {
        for kernel in Kernel::available() {
            for (slab_cells, threads) in [(11, 5), (14, 2), (17, 1)] {
                let job =
                    Job::default().kernel(kernel).threads(NonZeroUsize::new(threads).unwrap());
                let mut table = vec![0; truth.len()];
                let sink = |offset, bytes: &[u8]| {
                    table[offset as usize..][..bytes.len()].copy_from_slice(bytes);
                    Ok(())
                };
                solve_by(&Plan::new(name, slab_cells), name, &job, sink).unwrap();
                assert!(table == truth, "{name}, {kernel}, slabs of {slab_cells}");
            }
        }
    }
}

/// Runs the AVX-512 kernel's indexing on CPUs that lack its instructions.
#[test]
fn vectors_of_64_bytes_agree_with_brute_force() {
    for (name, truth) in cases() {
        let plan = Plan::new(name, 18);
        let mut table = vec![0; truth.len()];
        let (blocks, size) = (table.as_chunks_mut().0, plan.blocks_a_slab());
        for index in 0..blocks.len() / size {
            let (earlier, rest) = blocks.split_at_mut(index * size);
            plan.solve_slab::<Portable<64>, 4, 1>(index, &mut rest[..size], &|other| {
                &earlier[other * size..][..size]
            });
        }
        assert!(table == truth, "{name}");
    }
}

#[test]
fn every_shape_fits_the_scratch_space() {
    for shape in
        (1..=26).flat_map(|rows| (1..=26).filter_map(move |columns| Shape::new(rows, columns).ok()))
    {
        let plan = Plan::new(Name { shape, rule: Rule::Misere }, SLAB_CELLS);
        assert_eq!(
            (plan.blocks_a_slab() * BLOCK_BYTES) as u64,
            payload_len(shape).clamp(256, 1 << 19)
        );
    }
}
