//! A game's Grundy values as one function in C++, Python or Rust, to be pasted into a contest's
//! solution.

use super::sequence::Sequence;
use crate::error::{Error, Result};
use crate::games::heap::Formula;
use crate::oracle::Oracle;
use crate::rules::Rule;
use crate::text::grouped;
use crate::text::set::OPEN;

/// More values than this would make a file of tens of megabytes.
const MOST_VALUES: u32 = 1 << 24;
/// Up to so many values are written as numbers. More go into a string, which is shorter, and which
/// compilers read far more quickly.
const MOST_PLAIN: usize = 4096;
/// In that string a value is some digits in base 32. They are the characters from `_` to `~`, none
/// of which needs an escape or can be part of a trigraph.
const ZERO: u8 = b'_';
const DIGIT_BITS: u32 = 5;
/// The characters of data on a line.
const LINE: usize = 90;

/// What no argument may be called: the function's own names, then the keywords and lower-case
/// macros of C++, and the further keywords of Python and Rust.
const RESERVED: &str = "\
    at digits grundy std values \
    alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t char32_t char8_t class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert \
    decltype default delete do double dynamic_cast else enum errno explicit export extern false float for friend goto \
    i386 if inline int linux long math_errhandling mutable namespace new noexcept not not_eq nullptr operator or or_eq \
    private protected public register reinterpret_cast requires return short signed sizeof static static_assert \
    static_cast stderr stdin stdout struct switch template this thread_local throw true try typedef typeid typename \
    typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq \
    as async await def del elif except finally from global import in is lambda nonlocal pass raise with yield \
    abstract become box crate dyn final fn gen impl let loop macro match mod move mut override priv pub ref self super \
    trait type unsafe unsized use where";

/// A language in which [`Sequence::source_code`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later. The numbers are `long long`, and a heap out of range throws
    /// `std::out_of_range`.
    Cpp,
    /// Python 3. A heap out of range raises `ValueError`.
    Python,
    /// Rust. The numbers are `u64`, and a heap out of range panics.
    Rust,
}

/// The function, before it is given a language's frame.
struct Draft {
    /// The lines of the comment above it.
    about: Vec<String>,
    /// The name of each argument, and the largest that it may be.
    arguments: Vec<(String, Option<u64>)>,
    /// The lines that follow the check of the arguments.
    body: Vec<String>,
}

impl Sequence {
    /// The source code of one self-contained function, `grundy`, which gives the Grundy value of a
    /// heap. It has an argument for each parameter of the game.
    ///
    /// With a formula or a proved period it answers any heap. Otherwise it holds the values within
    /// the bounds, and fails for other heaps, whatever pattern the values seem to have.
    ///
    /// # Errors
    ///
    /// The rule is misère, or it would hold more than 2^24 values.
    pub fn source_code(&self, language: Language) -> Result<String> {
        if self.game().rule() == Rule::Misere {
            return Err(Error::input("under the misère rule a heap has no Grundy value"));
        }
        let (mut about, names) = (self.about(), identifiers(&self.parameters()));
        let (limits, body) = match (self.formula(), self.period()) {
            (Some(formula), _) => {
                about.push("The formula is proved for every heap.".into());
                // In Lasker's Nim, the value of the largest number would not fit its type.
                let overflows = matches!(formula, Formula::Lasker) && language != Language::Python;
                let result = language.result(&language.formula(formula));
                (vec![overflows.then_some(i64::MAX as u64 - 1)], vec![result])
            }
            (_, Some(period)) => {
                let (from, length) = (period.from, period.length);
                about.push(format!("The period {length} from n = {from} is proved."));
                let index = match from {
                    0 => format!("n % {length}"),
                    _ => language.choice(
                        &format!("n < {from}"),
                        "n",
                        &format!("{from} + (n - {from}) % {length}"),
                    ),
                };
                let advice = "write its values in another format";
                (vec![None], language.look_up(&self.first(from + length, advice)?, &index))
            }
            _ => {
                about.push("No pattern is proved, so it fails for a heap past its table.".into());
                let bounds = self.up_to().bounds();
                let mut index = names[0].clone();
                for (place, (name, bound)) in names.iter().zip(bounds).enumerate().skip(1) {
                    let before = if place > 1 { format!("({index})") } else { index };
                    index = format!("{before} * {} + {name}", bound + 1);
                }
                let values = self.first(self.last() + 1, "give smaller bounds")?;
                let limits = bounds.iter().map(|&bound| Some(bound.into())).collect();
                (limits, language.look_up(&values, &index))
            }
        };
        let draft = Draft { about, arguments: names.into_iter().zip(limits).collect(), body };
        Ok(language.frame(&draft).join("\n") + "\n")
    }

    /// The lines of a comment that say what the function gives, and for which game.
    fn about(&self) -> Vec<String> {
        let mut lines = vec![
            "The Grundy value of one heap. A position is losing when the xor over its heaps is 0."
                .into(),
        ];
        let (named, plain) = match (self.game().function(), self.heaps()) {
            (Some(function), _) => (format!("{function:#}"), function.to_string()),
            (_, Some(heaps)) => (format!("{:#}", heaps.rules()), String::new()),
            _ => return lines,
        };
        lines.push(format!("Written by nimtab for the game {}", inert(&named)));
        if !plain.is_empty() && !named.starts_with("lambda") {
            lines.push(format!("which is {}", inert(&plain)));
        }
        lines
    }

    /// The first `count` values, unless they are too many.
    fn first(&self, count: u32, advice: &str) -> Result<Vec<u32>> {
        if count > MOST_VALUES {
            let (count, most) = (grouped(count), grouped(MOST_VALUES));
            let cause = format!("the function would hold {count} values, but can hold only {most}");
            return Err(Error::input(cause).advise(advice));
        }
        let mut values = vec![0; count as usize];
        self.values(0, &mut values).map(|()| values)
    }
}

impl Language {
    /// Puts the comment, the signature and the check of the arguments around the body.
    fn frame(self, Draft { about, arguments, body }: &Draft) -> Vec<String> {
        let list = |each: &dyn Fn(&String) -> String| {
            Vec::from_iter(arguments.iter().map(|(name, _)| each(name))).join(", ")
        };
        // Rust's numbers have no sign, and only Python chains comparisons.
        let range = |(name, most): &(String, Option<u64>), language| match (most, language) {
            (None, Self::Rust) => None,
            (None, _) => Some(format!("{name} >= 0")),
            (Some(most), Self::Cpp) => Some(format!("0 <= {name} && {name} <= {most}")),
            (Some(most), Self::Python) => Some(format!("0 <= {name} <= {most}")),
            (Some(most), Self::Rust) => Some(format!("{name} < {}", most + 1)),
        };
        let ranges = |language, and| {
            Vec::from_iter(arguments.iter().filter_map(|it| range(it, language))).join(and)
        };
        let message = format!("\"grundy needs {}\"", ranges(Self::Python, " and "));
        let comment = |mark: &'static str| about.iter().map(move |line| format!("{mark} {line}"));
        let mut lines = Vec::new();
        match self {
            Self::Cpp => {
                lines.extend(["#include <stdexcept>".into(), String::new()]);
                lines.extend(comment("//"));
                lines.push(format!(
                    "long long grundy({}) {{",
                    list(&|it| format!("long long {it}"))
                ));
                lines.push(format!("    if (!({}))", ranges(self, " && ")));
                lines.push(format!("        throw std::out_of_range({message});"));
            }
            Self::Python => {
                // Above the function, a comment that holds `coding:` would choose the file's
                // encoding.
                lines.push(format!("def grundy({}):", list(&String::clone)));
                lines.extend(comment("    #"));
                lines.push(format!("    if not ({}):", ranges(self, " and ")));
                lines.push(format!("        raise ValueError({message})"));
            }
            Self::Rust => {
                lines.extend(comment("//"));
                lines.push(format!("fn grundy({}) -> u64 {{", list(&|it| format!("{it}: u64"))));
                let check = Some(ranges(self, " && ")).filter(|check| !check.is_empty());
                lines.extend(check.map(|check| format!("    assert!({check}, {message});")));
            }
        }
        lines.extend(body.iter().map(|line| format!("    {line}")));
        lines.extend((self != Self::Python).then(|| "}".into()));
        lines
    }

    fn result(self, value: &str) -> String {
        match self {
            Self::Cpp => format!("return {value};"),
            Self::Python => format!("return {value}"),
            Self::Rust => value.into(),
        }
    }

    fn choice(self, condition: &str, then: &str, otherwise: &str) -> String {
        match self {
            Self::Cpp => format!("{condition} ? {then} : {otherwise}"),
            Self::Python => format!("{then} if {condition} else {otherwise}"),
            Self::Rust if otherwise.starts_with("if ") => {
                format!("if {condition} {{ {then} }} else {otherwise}")
            }
            Self::Rust => format!("if {condition} {{ {then} }} else {{ {otherwise} }}"),
        }
    }

    fn formula(self, formula: Formula) -> String {
        let Formula::Range { least, cycle } = formula else {
            let and = if self == Self::Python { "and" } else { "&&" };
            let others = self.choice(&format!("n % 4 == 0 {and} n > 0"), "n - 1", "n");
            return self.choice("n % 4 == 3", "n + 1", &others);
        };
        let rest = if cycle == OPEN { "n".into() } else { format!("n % {cycle}") };
        match (least, self) {
            (1, _) => rest,
            (_, Self::Python) => format!("{rest} // {least}"),
            _ => format!("{rest} / {least}"),
        }
    }

    /// The lines that hold `values`, and return the one at the expression `index`.
    fn look_up(self, values: &[u32], index: &str) -> Vec<String> {
        let bits = values.iter().fold(1, |bits, value| bits | value).ilog2() + 1;
        let (mut lines, width, result) = if values.len() <= MOST_PLAIN {
            let result = if self == Self::Rust { "VALUES[at] as u64" } else { "values[at]" };
            (self.as_numbers(values, bits), 1, result.into())
        } else {
            let width = bits.div_ceil(DIGIT_BITS);
            (self.as_digits(values, width), width, self.decoding(width))
        };
        let at = if width == 1 { index.into() } else { format!("{width} * ({index})") };
        lines.push(match self {
            Self::Cpp => format!("long long at = {at};"),
            Self::Python => format!("at = {at}"),
            Self::Rust if at.contains(' ') => format!("let at = ({at}) as usize;"),
            Self::Rust => format!("let at = {at} as usize;"),
        });
        lines.push(self.result(&result));
        lines
    }

    /// Declares an array of values of so many bits.
    fn as_numbers(self, values: &[u32], bits: u32) -> Vec<String> {
        let (cpp, rust) = match bits {
            ..=8 => ("unsigned char", "u8"),
            9..=16 => ("unsigned short", "u16"),
            _ => ("unsigned", "u32"),
        };
        let (open, close) = match self {
            Self::Cpp => (format!("static const {cpp} values[] = {{"), "};"),
            Self::Python => ("values = (".into(), ")"),
            Self::Rust => (format!("static VALUES: [{rust}; {}] = [", values.len()), "];"),
        };
        let widest = values.iter().max().map_or(1, |it| it.to_string().len());
        let rows = values.chunks(LINE / (widest + 2)).map(|row| {
            row.iter().fold(String::from("   "), |line, value| line + &format!(" {value},"))
        });
        [open].into_iter().chain(rows).chain([close.into()]).collect()
    }

    /// Declares a string with `width` digits for each value.
    fn as_digits(self, values: &[u32], width: u32) -> Vec<String> {
        let spell = |&value: &u32| {
            let digit = move |place| (value >> (DIGIT_BITS * place)) % (1 << DIGIT_BITS);
            (0..width).rev().map(move |place| char::from(ZERO + digit(place) as u8))
        };
        let (mark, open, [before, after], close) = match self {
            Self::Cpp => ("//", "static const char digits[] =", ["\"", "\""], ";"),
            Self::Python => ("#", "digits = (", ["b\"", "\""], ")"),
            Self::Rust => ("//", "static DIGITS: &[u8] = b\"\\", ["", "\\"], "\";"),
        };
        let rows = values.chunks(LINE / width as usize).map(|row| {
            format!("    {before}{}{after}", String::from_iter(row.iter().flat_map(spell)))
        });
        let digits = crate::text::counted(width, "digit");
        let key =
            format!("{mark} A value is {digits} in base 32, and a digit is its byte less {ZERO}.");
        [key, open.into()].into_iter().chain(rows).chain([close.into()]).collect()
    }

    /// The value whose `width` digits start at `at`.
    fn decoding(self, width: u32) -> String {
        let term = |place: u32| {
            let at = if place == 0 { "at".into() } else { format!("at + {place}") };
            let digit = match self {
                Self::Cpp => format!("(digits[{at}] - {ZERO}LL)"),
                Self::Python => format!("(digits[{at}] - {ZERO})"),
                Self::Rust => format!("u64::from(DIGITS[{at}] - {ZERO})"),
            };
            match 1u64 << (DIGIT_BITS * (width - 1 - place)) {
                1 => digit,
                weight => format!("{digit} * {weight}"),
            }
        };
        Vec::from_iter((0..width).map(term)).join(" + ")
    }
}

/// Distinct names that all three languages take, as near to the parameters' own as can be. Capitals
/// are left to macros and constants, and C++ reserves many names with an underscore at the start or
/// two in a row.
fn identifiers(parameters: &[&str]) -> Vec<String> {
    let mut names = Vec::<String>::new();
    for parameter in parameters {
        let words = Vec::from_iter(parameter.split('_').filter(|word| !word.is_empty()));
        let mut stem = words.join("_").to_ascii_lowercase();
        if !stem.starts_with(|it: char| it.is_ascii_lowercase()) {
            stem.insert(0, 'n');
        }
        let is_free =
            |name: &String| !names.contains(name) && !RESERVED.split(' ').any(|word| word == name);
        let numbered = (1..).map(|number| format!("{stem}_{number}"));
        let free = [stem.clone()].into_iter().chain(numbered).find(is_free);
        names.extend(free);
    }
    names
}

/// `text` as it may stand in a comment of one line: in ASCII, and with nothing that ends the line,
/// joins the next one to it, or opens or closes a block comment around it.
fn inert(text: &str) -> String {
    let escaped = |it: char| match it {
        ' '..='~' if !matches!(it, '\\' | '?') => it.to_string(),
        _ => format!("<U+{:04X}>", u32::from(it)),
    };
    String::from_iter(text.chars().map(escaped))
        .replace("*/", "<U+002A>/")
        .replace("/*", "/<U+002A>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_a_parameters_name_unless_some_language_would_refuse_it() {
        assert_eq!(identifiers(&["n", "most", "last_move"]), ["n", "most", "last_move"]);
        assert_eq!(
            identifiers(&["N", "n", "_", "__9", "new", "new_1"]),
            ["n", "n_1", "n_2", "n9", "new_1", "new_1_1"]
        );
    }

    #[test]
    fn a_comment_keeps_arithmetic_and_loses_all_that_a_compiler_would_obey() {
        assert_eq!(inert("[n // 2, n ** 2 < 9]"), "[n // 2, n ** 2 < 9]");
        assert_eq!(inert("/*/\n?/\\"), "/<U+002A>/<U+000A><U+003F>/<U+005C>");
    }
}
