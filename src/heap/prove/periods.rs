//! Whether a table says all that its values prove about a period.

use crate::heap::code::Code;
use crate::heap::period::Period;

/// The base of the rolling hash. Any odd number with well-mixed bits serves; this is 2^64 divided
/// by the golden ratio.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Whether a period that holds, and that `values` prove, has the least length and start. A shorter
/// period would divide it.
pub(super) fn is_smallest<T: Eq>(period: Period, values: &[T]) -> bool {
    let (length, from) = (period.length as usize, period.from as usize);
    let holds = |shorter: usize| values[from..][..length] == values[from + shorter..][..length];
    let mut divisors = (1..=length.isqrt())
        .filter(|divisor| length % divisor == 0)
        .flat_map(|divisor| [divisor, length / divisor]);
    let starts_earlier = from > 0 && values[from - 1] == values[from - 1 + length];
    !starts_earlier && !divisors.any(|shorter| shorter < length && holds(shorter))
}

/// Whether `values` prove some period.
///
/// With N the last heap, they prove a period p from v ≥ 1 on if 2v + 2p + K ≤ N. The latest such v
/// asks for the least, and it has v + p = (N − K) / 2. So the values from that heap on must also
/// occur earlier, starting at some v ≥ 1. A rolling hash picks the starts that are worth comparing.
pub(super) fn prove_one<T: Copy + Eq + Into<u32>>(code: &Code, values: &[T]) -> bool {
    let middle = values.len().saturating_sub(code.digits().len()) / 2;
    if middle < 2 {
        return false;
    }
    let tail = &values[middle..];
    let push = |hash: u64, &value: &T| hash.wrapping_mul(BASE).wrapping_add(value.into().into());
    let wanted = tail.iter().fold(0, push);
    let mut hash = values[..tail.len()].iter().fold(0, push);
    let oldest_weight = BASE.wrapping_pow(tail.len() as u32);
    (1..middle).any(|start| {
        let (dropped, stretch) =
            (u64::from(values[start - 1].into()), &values[start..][..tail.len()]);
        hash =
            push(hash, &stretch[tail.len() - 1]).wrapping_sub(dropped.wrapping_mul(oldest_weight));
        hash == wanted && stretch == tail
    })
}
