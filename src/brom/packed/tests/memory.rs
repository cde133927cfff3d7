//! A packed table that is kept in memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::brom::packed::solve::solve;
use crate::brom::packed::{Cut, Fields, Packed, Payload};
use crate::brom::prove::{Finding, PackedProof};
use crate::brom::{Rule, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;

pub(super) struct Memory {
    pub(super) shape: Shape,
    pub(super) rule: Rule,
    pub(super) losing: u64,
    pub(super) fields: Fields,
    pub(super) bytes: Vec<u8>,
    pub(super) reads: AtomicUsize,
}

impl Memory {
    pub(super) fn solve(shape: Shape, rule: Rule, job: &Job<'_>) -> Self {
        let mut bytes = Vec::new();
        let mut sink = |piece: &[u8]| {
            bytes.extend_from_slice(piece);
            Ok(())
        };
        let losing = solve(shape, rule, "", job, &mut sink).unwrap();
        let fields = Cut::whole(shape).fields();
        Self { shape, rule, losing, fields, bytes, reads: AtomicUsize::new(0) }
    }

    /// The same header over other bytes.
    pub(super) fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self { bytes, fields: self.fields.clone(), reads: AtomicUsize::new(0), ..*self }
    }

    pub(super) fn open(&self) -> Result<Packed> {
        Packed::open(self.shape, &self.fields, self)
    }

    pub(super) fn prove(&self, job: &Job<'_>) -> Result<Finding> {
        PackedProof::new(self, &self.fields, self.shape, self.rule)?.run("", job)
    }

    /// What the proof finds in each of the cuts that it can choose.
    pub(super) fn prove_in_parts(&self, job: &Job<'_>) -> Vec<Finding> {
        let proof = PackedProof::new(self, &self.fields, self.shape, self.rule).unwrap();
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
