//! The fuzz targets. Each takes any bytes, and panics if nimtab misreads them.

use std::io::{self, Read};
use std::num::{NonZeroU8, NonZeroUsize};
use std::sync::LazyLock;

use nimtab::brom::{Board, Rule, Shape};
use nimtab::function::{self, Function};
use nimtab::heap::Solution;
use nimtab::{
    Catalog, Depth, ErrorKind, Family, Format, Game, Job, Judge, Layout, Location, Measure,
    OpenTable, Oracle, Outcome, Position, Reach, Rules, Solving, verify,
};

use super::{brute, forge, input, octal};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

/// Delivers at most so many bytes a read.
pub struct Trickle<'a>(pub &'a [u8], pub usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}

/// However the input is cut into reads, the answers are `expected` and the verdict is the same.
fn check_judge(
    text: &[u8],
    expected: &str,
    sound: bool,
    judge: impl Fn(Trickle<'_>, &mut Vec<u8>) -> nimtab::Result<()>,
) {
    let verdicts = [usize::MAX, 61, 1].map(|most| {
        let mut output = Vec::new();
        let verdict = judge(Trickle(text, most), &mut output).map_err(|error| error.to_string());
        assert_eq!(String::from_utf8(output).unwrap(), expected, "{verdict:?}");
        verdict
    });
    assert_eq!(verdicts[0].is_ok(), sound, "{verdicts:?}");
    assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{verdicts:?}");
    if let Err(message) = &verdicts[0] {
        assert!(!message.replacen('\n', "", 1).contains(char::is_control), "{message:?}");
    }
}

pub fn boards(text: &[u8]) {
    for (rows, columns) in [(5, 5), (2, 3), (1, 4), (3, 1)] {
        let shape = Shape::new(rows, columns).unwrap();
        let table = CATALOG.brom(shape, Rule::Misere).unwrap();
        let (boards, sound) = input::boards(text, rows as usize, columns as usize);
        let answer = |cells: &String| {
            let number = u64::from_str_radix(&cells.chars().rev().collect::<String>(), 2).unwrap();
            format!("{}\n", table.outcome(Board::new(shape, number).unwrap()).unwrap())
        };
        let expected: String = boards.iter().map(answer).collect();
        let format = Format::new(Game::brom(), Some(Layout::Boards(shape))).unwrap();
        check_judge(text, &expected, sound, |input, output| {
            Judge::new(&CATALOG).answer(&format, input, output)
        });
    }
}

pub fn rows(text: &[u8]) {
    let (cases, sound) = input::rows(text);
    let answer = |(k, row): &(u8, String)| {
        let game = Game::bowling(NonZeroU8::new(*k).unwrap());
        let row = game.read_position(row).unwrap();
        let oracle = CATALOG.oracle(&game, &(&row).into(), Solving::never()).ok()?;
        Some(match oracle.winning_moves(&row, usize::MAX).unwrap().moves.first() {
            Some(taken) => {
                format!("Mary wins\n{}\n\n", game.write_position(&game.after(&row, taken).unwrap()))
            }
            None => "Johnny wins\n\n".to_owned(),
        })
    };
    let answers: Vec<_> = cases.iter().map_while(answer).collect();
    let sound = sound && answers.len() == cases.len();
    let format = Format::new(Game::bowling(NonZeroU8::MIN), Some(Layout::CodeChef)).unwrap();
    check_judge(text, &answers.concat(), sound, |input, output| {
        Judge::new(&CATALOG).answer(&format, input, output)
    });
}

/// Any text is refused in printable words, or is a function. Its plain form then reads back as
/// itself, and a table of it is refused likewise, or passes the proof, which runs it in another
/// way.
pub fn function(text: &[u8]) {
    let expect_clear = |error: nimtab::Error| {
        assert!(
            matches!(
                error.kind(),
                ErrorKind::Input | ErrorKind::MissingTable | ErrorKind::Resources
            ),
            "{error}"
        );
        assert!(!error.to_string().contains(|it: char| it.is_control() && it != '\n'), "{error:?}");
    };
    let function = match Function::read(&String::from_utf8_lossy(text)) {
        Ok(function) => function,
        Err(error) => return expect_clear(error),
    };
    let plain = function.to_string();
    assert_eq!(Function::read(&plain).unwrap().to_string(), plain);
    let game = Game::from(Family::Function(function));
    let job = Job::default().threads(NonZeroUsize::MIN).memory(1 << 20);
    match CATALOG.oracle(&game, &Reach::Within(Some(2.into())), Solving::small(job)) {
        Ok(oracle) => {
            match oracle.function().and_then(function::Solution::table).unwrap().prove(&job) {
                // The proof builds lists that the solver never holds.
                Err(error) if error.kind() == ErrorKind::Resources => {}
                verdict => verdict.unwrap(),
            }
        }
        Err(error) => expect_clear(error),
    }
}

macro_rules! stored {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!("../data/format-1/", $name)))),*] };
}

/// Tables of format version 1, which every later version must open.
pub const FORMAT_1: [(&str, &[u8]); 12] = stored![
    "brom-3x3-misere.ntb",
    "brom-4x4-normal.ntb",
    "bowling-k02-200.ntb",
    "bowling-k20-400.ntb",
    "octal-0.137-200.ntb",
    "brom-3x6-misere-packed.ntb",
    "heap-grundys-game-400.ntb",
    "brom-3x3-misere-distance.ntb",
    "grid-cram-2x5-normal-value.ntb",
    "grid-queen-2-3x4-misere-packed.ntb",
    "misere-octal-0.123-40.ntb",
    "function-2cba6c913356a5915334bd84da74606a-12x9.ntb"
];

/// Asks a table everything that one of `FORMAT_1` knows. Gives whether each answer was right.
pub fn is_right(location: &Location) -> nimtab::Result<bool> {
    static BOARDS: LazyLock<[Vec<bool>; 3]> = LazyLock::new(|| {
        [(3, 3, true), (4, 4, false), (3, 6, true)].map(|it| brute::brom_losing(it.0, it.1, it.2))
    });
    static SEQUENCES: LazyLock<[Vec<u32>; 4]> = LazyLock::new(|| {
        [
            brute::grundy(2, 400),
            brute::grundy(20, 400),
            octal::values("0.137", 400),
            octal::values("grundys-game", 400),
        ]
    });
    match &location.open()? {
        OpenTable::Function(table) => {
            // Wythoff's game, whose move is a queen's towards the corner.
            let (mut values, mut truth) = ([0; 130], Vec::<u32>::new());
            table.values(&[0, 0], &mut values)?;
            for (a, b) in (0..130).map(|here| (here / 10, here % 10)) {
                let is_option = |there: usize| {
                    there / 10 == a || there % 10 == b || a + there % 10 == b + there / 10
                };
                let is_met =
                    |value| (0..truth.len()).any(|there| is_option(there) && truth[there] == value);
                truth.push((0..).find(|&value| !is_met(value)).unwrap());
            }
            function::Solution::from(table.clone()).winning_moves(&vec![7, 9], 10)?;
            Ok(truth == values)
        }
        OpenTable::Grid(table)
            if table.game().ruleset().is_brom() && table.game().measure() == Measure::Outcome =>
        {
            let shape = table.game().shape();
            let all = 1 << shape.cells();
            let truth = BOARDS.iter().find(|truth| truth.len() == all).unwrap();
            // One look-up alone takes another path than a batch.
            table.outcome(Board::full(shape))?;
            let found = table.outcomes(shape, &Vec::from_iter(0..all as u64))?;
            Ok(found.iter().map(|&outcome| outcome == Outcome::Losing).eq(truth.iter().copied()))
        }
        OpenTable::Heaps(table) => {
            let truth = match table.code().as_bowling() {
                Some(k) => &SEQUENCES[usize::from(k.get() == 20)],
                None => &SEQUENCES[if table.code().is_octal() { 2 } else { 3 }],
            };
            let mut values = vec![0; if table.reaches(400) { 401 } else { 201 }];
            table.grundy_from(0, &mut values)?;
            Solution::new(table.clone(), Rule::Normal)?.winning_moves(&vec![150], 10)?;
            if let Some(k) = table.code().as_bowling() {
                let catalog = Catalog::of_table(location.clone())?;
                let oracle =
                    catalog.oracle(&Game::bowling(k), &Reach::Heap(150), Solving::never())?;
                oracle.best_moves(&Position::Row("1".repeat(150).parse()?), 1)?;
            }
            Ok(truth.starts_with(&values))
        }
        OpenTable::Grid(table) => {
            let (game, shape) = (table.game(), table.game().shape());
            let (name, misere) = (game.ruleset().to_string(), game.rule() == Rule::Misere);
            let is_allowed = |length| length == 2 || name == "tactix";
            let moves =
                brute::line_moves(shape.rows(), shape.columns(), is_allowed, name == "queen:2");
            let (masks, all) = (
                Vec::from_iter(moves.into_iter().map(|it| it.1)),
                Vec::from_iter(0..1 << shape.cells()),
            );
            let by = match game.measure() {
                Measure::Value => brute::nim_values,
                Measure::Distance => brute::distances,
                _ => {
                    let losing =
                        table.outcomes(shape, &all)?.into_iter().map(|it| it == Outcome::Losing);
                    return Ok(losing.eq(brute::losing(shape.cells(), &masks, misere)));
                }
            };
            Ok(table.measures(shape, &all)? == by(shape.cells(), &masks, misere))
        }
        OpenTable::Quotient(quotient) => {
            quotient.orders()?;
            let (game, mut tree) =
                (Solution::from(quotient.clone()), octal::GameTree::misere(&[0, 1, 2, 3]));
            (0..400).try_fold(true, |is_right, case| {
                let heaps = vec![case / 20, case % 20];
                game.winning_moves(&heaps, 10)?;
                Ok(is_right && (game.outcome(&heaps)? == Outcome::Losing) == tree.is_losing(&heaps))
            })
        }
    }
}

/// The first byte chooses a table and whether to mend its checksums. Each three after it are a
/// place and a new byte, or a new length.
pub fn table(recipe: &[u8]) {
    let Some((&choice, edits)) = recipe.split_first() else { return };
    let (name, original) = FORMAT_1[usize::from(choice / 2) % FORMAT_1.len()];
    let mut bytes = original.to_vec();
    for &[region, place, byte] in edits.as_chunks().0 {
        let place = usize::from(place);
        let at = match region % 8 {
            0..=1 => place % 48,
            2 => place % 112,
            3..=4 => forge::PAYLOAD + place,
            5 => bytes.len().saturating_sub(place + 1),
            6 => place * 49 + usize::from(region / 8),
            _ => {
                bytes.resize(place * 49 + usize::from(byte), 0);
                continue;
            }
        };
        bytes.get_mut(at).into_iter().for_each(|old| *old = byte);
    }
    let resealed = choice & 1 != 0;
    if resealed {
        forge::reseal(&mut bytes);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), &bytes).unwrap();
    let location = Location::file(folder.path().join(name));
    let answers = is_right(&location);
    match verify(&location, Depth::Proof, &Job::default().threads(NonZeroUsize::MIN)) {
        Ok(()) => assert!(answers.unwrap() && (resealed || bytes == original)),
        Err(error) => {
            assert!(error.kind() == ErrorKind::BadTable && bytes != original, "{error}");
            assert!(resealed || !matches!(answers, Ok(false)), "a wrong answer despite: {error}");
        }
    }
}
