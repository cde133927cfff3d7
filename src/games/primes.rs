//! Primes and divisors of 64-bit numbers. Each function adds its work to a count of `steps`.
//!
//! A small number is looked up in a sieve. A larger one is tested by Miller and Rabin's method, and
//! split by Pollard's rho.

use std::sync::LazyLock;

/// The sieve reaches just below this.
pub(super) const SIEVED: u64 = 1 << 20;
/// No composite number of 64 bits passes the test to all these bases, as Sorenson and Webster have
/// shown. Nor does one below 2^32 pass it to the first five.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
const STEPS_OF_DIVISION: u64 = 6;
/// The steps for a greatest common divisor or a square root.
pub(super) const STEPS_OF_GCD: u64 = 40;

/// For each odd number, a prime factor, or 0 if it is prime itself.
static SIEVE: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut sieve = vec![0; SIEVED as usize / 2];
    for odd in (3..SIEVED.isqrt() as usize).step_by(2) {
        if sieve[odd / 2] == 0 {
            sieve[odd * odd / 2..].iter_mut().step_by(odd).for_each(|it| *it = odd as u16);
        }
    }
    sieve
});

/// By Stein's method, which needs no division.
#[inline]
pub(super) fn gcd(mut one: u64, mut other: u64) -> u64 {
    if one == 0 || other == 0 {
        return one | other;
    }
    let twos = (one | other).trailing_zeros();
    one >>= one.trailing_zeros();
    while other > 0 {
        other >>= other.trailing_zeros();
        (one, other) = (one.min(other), one.abs_diff(other));
    }
    one << twos
}

fn times(one: u64, other: u64, modulus: u64, steps: &mut u64) -> u64 {
    *steps += STEPS_OF_DIVISION;
    (u128::from(one) * u128::from(other) % u128::from(modulus)) as u64
}

#[inline]
pub(super) fn is_prime(number: u64, steps: &mut u64) -> bool {
    match number {
        _ if number.is_multiple_of(2) => number == 2,
        ..SIEVED => number > 1 && SIEVE[number as usize / 2] == 0,
        _ => passes_test(number, steps),
    }
}

fn passes_test(number: u64, steps: &mut u64) -> bool {
    *steps += STEPS_OF_DIVISION;
    let twos = (number - 1).trailing_zeros();
    let passes = |&base: &u64| {
        let (odd, mut power) = ((number - 1) >> twos, base);
        for bit in (0..odd.ilog2()).rev() {
            power = times(power, power, number, steps);
            if odd >> bit & 1 == 1 {
                power = times(power, base, number, steps);
            }
        }
        power == 1
            || (0..twos).any(|_| {
                let last = power;
                power = times(power, power, number, steps);
                last == number - 1
            })
    };
    BASES.iter().all(|&base| !number.is_multiple_of(base))
        && BASES[..if number >> 32 == 0 { 5 } else { BASES.len() }].iter().all(passes)
}

/// A proper divisor of an odd number that is not prime.
fn split(number: u64, steps: &mut u64) -> u64 {
    if number < SIEVED {
        return SIEVE[number as usize / 2].into();
    }
    if let Some(small) = (3..128).step_by(2).find(|&odd| number.is_multiple_of(odd)) {
        *steps += small;
        return small;
    }
    let found = (1..).find_map(|increment| {
        let (mut slow, mut fast, mut common) = (2, 2, 1);
        while common == 1 {
            *steps += STEPS_OF_GCD;
            let mut next = |it| times(it, it, number, steps) + increment;
            slow = next(slow);
            fast = next(fast);
            fast = next(fast);
            common = gcd(slow.abs_diff(fast), number);
        }
        (common < number).then_some(common)
    });
    found.expect("some increment splits any composite number")
}

/// The prime factors, rising, each as often as it divides. 0 has none.
pub(super) fn factors(number: u64, steps: &mut u64) -> Vec<u64> {
    let twos = number.trailing_zeros() % 64;
    let (mut factors, mut open) = (vec![2; twos as usize], Vec::new());
    let mut rest = number >> twos;
    while rest > 1 {
        *steps += STEPS_OF_DIVISION;
        if is_prime(rest, steps) {
            factors.push(rest);
            rest = open.pop().unwrap_or(1);
        } else {
            let divisor = split(rest, steps);
            open.push(rest / divisor);
            rest = divisor;
        }
    }
    factors.sort_unstable();
    factors
}

/// The divisors, rising. 0 has none.
pub(super) fn divisors(number: u64, steps: &mut u64) -> Vec<u64> {
    let mut divisors = Vec::with_capacity(32);
    divisors.extend((number > 0).then_some(1));
    for power in factors(number, steps).chunk_by(u64::eq) {
        for index in 0..divisors.len() * power.len() {
            divisors.push(divisors[index] * power[0]);
        }
    }
    divisors.sort_unstable();
    *steps += STEPS_OF_DIVISION * divisors.len() as u64;
    divisors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trial_division_on_both_sides_of_the_sieve() {
        for number in
            (0..2000).chain(SIEVED - 300..SIEVED + 300).chain((1 << 32) - 20..(1 << 32) + 20)
        {
            let low = (1..=number.isqrt()).filter(|&it| number.is_multiple_of(it));
            let mut expected = Vec::from_iter(low.flat_map(|it| [it, number / it]));
            expected.sort_unstable();
            expected.dedup();
            assert_eq!(is_prime(number, &mut 0), expected.len() == 2, "{number}");
            assert_eq!(divisors(number, &mut 0), expected);
        }
    }

    #[test]
    fn splits_numbers_that_pass_for_primes_to_many_bases() {
        for primes in [
            &[151, 751, 28_351][..],
            &[149_491, 747_451, 34_233_211],
            &[3_037_000_493, 3_037_000_493],
            &[131, 131, 131],
            &[(1 << 61) - 1],
        ] {
            assert_eq!(factors(primes.iter().product(), &mut 0), primes);
        }
    }
}
