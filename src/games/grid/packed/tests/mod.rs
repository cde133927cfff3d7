//! Packed tables in memory, set beside raw ones and brute force, and then forged.

mod agreement;
mod forgery;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::solve::solve;
use super::{Cut, Fields, Packed, Payload};
use crate::error::{Error, ErrorKind, Result};
use crate::games::grid::prove::{Finding, PackedProof};
use crate::games::grid::{Game, Shape};
use crate::rules::Rule;
use crate::system::job::Job;

struct Memory {
    game: Game,
    shape: Shape,
    losing: u64,
    fields: Fields,
    bytes: Vec<u8>,
    reads: AtomicUsize,
}

impl Memory {
    fn solve(shape: Shape, rule: Rule, job: &Job<'_>) -> Self {
        Self::of(Game::tactix(shape, rule), job)
    }

    fn of(game: Game, job: &Job<'_>) -> Self {
        let mut bytes = Vec::new();
        let mut sink = |piece: &[u8]| {
            bytes.extend_from_slice(piece);
            Ok(())
        };
        let losing = solve(&game, "", job, &mut sink).unwrap();
        let fields = Cut::whole(&game).fields();
        Self { shape: game.shape(), game, losing, fields, bytes, reads: AtomicUsize::new(0) }
    }

    /// The same header over other bytes.
    fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            game: self.game.clone(),
            fields: self.fields.clone(),
            reads: AtomicUsize::new(0),
            ..*self
        }
    }

    fn open(&self) -> Result<Packed> {
        Packed::open(self.shape, &self.fields, self)
    }

    fn prove(&self, job: &Job<'_>) -> Result<Finding> {
        PackedProof::new(self, &self.fields, &self.game)?.run("", job)
    }

    /// What the proof finds in each of the cuts that it can choose.
    fn prove_in_parts(&self, job: &Job<'_>) -> Vec<Finding> {
        let proof = PackedProof::new(self, &self.fields, &self.game).unwrap();
        proof.cuts().map(|top_cells| proof.run_in_parts(top_cells, "", job).unwrap()).collect()
    }
}

impl Payload for Memory {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        assert!(!buffer.is_empty());
        self.reads.fetch_add(1, Relaxed);
        buffer.copy_from_slice(&self.bytes[offset as usize..][..buffer.len()]);
        Ok(())
    }

    fn wrong(&self, cause: String) -> Error {
        Error::new(ErrorKind::BadTable, cause)
    }
}
