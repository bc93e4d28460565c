//! Runs the cells of each row, and prints the rows as Markdown tables.

use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use crate::Options;
use crate::meter::{Meter, Reading};

/// Measures one cell. It takes no sample if its library cannot do the work.
pub type Cell<'a> = &'a dyn Fn(&mut Meter);

/// What Keyway's figure must not exceed.
#[derive(Clone, Copy)]
pub enum Target {
    /// Half the best peer's, or one and a half times the floor if that is more.
    HalfOfPeers,
    /// The best peer's.
    BestPeer,
    /// The floor times this.
    FloorTimes(f64),
    /// This many nanoseconds or bytes.
    AtMost(f64),
}

impl Target {
    /// The factor for "no slower": two runs of the same code differ by this much.
    pub const NOISE: f64 = 1.05;
}

pub struct Row<'a> {
    pub name: &'a str,
    pub target: Target,
    /// The allocations that Keyway may make in one operation.
    pub allocations: Option<f64>,
    pub keyway: Cell<'a>,
    pub floor: Cell<'a>,
    pub peers: &'a [Cell<'a>],
}

impl<'a> Row<'a> {
    /// A row with a baseline of its own, and no peer.
    pub fn beside(name: &'a str, target: Target, keyway: Cell<'a>, floor: Cell<'a>) -> Self {
        Self {
            name,
            target,
            allocations: None,
            keyway,
            floor,
            peers: &[],
        }
    }
}

pub struct Report {
    options: Options,
    /// The head of the table, until its first row is printed.
    head: Option<String>,
    excesses: Vec<String>,
}

impl Report {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            head: None,
            excesses: Vec::new(),
        }
    }

    /// Starts a table. `columns` names the floor and then each peer.
    pub fn table(&mut self, columns: &[&str]) {
        let rule = " --- |".repeat(columns.len() + 5);
        let names = columns.join(" | ");
        self.head = Some(format!(
            "\n| Workload | Keyway | allocations | {names} | target | Keyway ÷ target |\n|{rule}"
        ));
    }

    pub fn row(&mut self, row: &Row<'_>) {
        let Options {
            rows,
            check,
            alone,
            cell,
            ..
        } = &self.options;
        let fits =
            |start: &String| row.name == start || (cell.is_none() && row.name.starts_with(start));
        let is_chosen = rows.is_empty() || rows.iter().any(fits);
        if !is_chosen || (*check && row.allocations.is_none()) {
            return;
        }
        let cells = Vec::from_iter(
            [row.keyway, row.floor]
                .into_iter()
                .chain(row.peers.iter().copied()),
        );
        if let Some(column) = cell {
            let reading = serde_json::to_string(&self.measure_here(cells[*column]));
            return println!("{}", reading.expect("a reading is plain data"));
        }
        let measure = |column: usize| match check {
            true => self.measure_here(cells[column]),
            false => self.measure_apart(row.name, column),
        };
        let keyway = measure(0).expect("Keyway does every workload");
        let floor = if *check { None } else { measure(1) };
        let peers: Vec<_> = (2..cells.len())
            .map(|column| {
                if *check || *alone {
                    None
                } else {
                    measure(column)
                }
            })
            .collect();

        let floor_times = |factor: f64| floor.map(|floor| floor.amount() * factor);
        let best_peer = peers
            .iter()
            .flatten()
            .map(|peer| peer.amount())
            .reduce(f64::min);
        let target = match row.target {
            Target::HalfOfPeers => {
                best_peer.map(|best| floor_times(1.5).unwrap_or(0.0).max(best / 2.0))
            }
            Target::BestPeer => best_peer,
            Target::FloorTimes(factor) => floor_times(factor),
            Target::AtMost(limit) => Some(limit),
        };
        let mut texts = vec![
            row.name.to_owned(),
            show(keyway, Some(keyway.amount())),
            String::new(),
        ];
        if let Reading::Time { allocations, .. } = keyway {
            texts[2] = format!("{}", (allocations * 100.0).round() / 100.0);
            if let Some(most) = row.allocations.filter(|most| allocations > *most) {
                self.excesses.push(format!(
                    "{} allocates {allocations} times, and may {most} times",
                    row.name
                ));
            }
        }
        texts.extend(
            [floor]
                .iter()
                .chain(&peers)
                .map(|cell| show(keyway, cell.map(Reading::amount))),
        );
        texts.push(show(keyway, target));
        texts.push(target.map_or_else(String::new, |target| {
            let ratio = keyway.amount() / target;
            format!("{ratio:.2}{}", if ratio > 1.0 { " **short**" } else { "" })
        }));
        if let Some(head) = self.head.take() {
            println!("{head}");
        }
        println!("| {} |", texts.join(" | "));
    }

    fn measure_here(&self, cell: Cell<'_>) -> Option<Reading> {
        let millis = if self.options.check {
            0
        } else {
            self.options.millis
        };
        let mut meter = Meter::new(Duration::from_millis(millis));
        cell(&mut meter);
        meter.reading
    }

    /// Measures in a process of its own. A heap that earlier workloads left in pieces would
    /// otherwise slow a cell several times over, and not the same cells in each run.
    fn measure_apart(&self, row: &str, column: usize) -> Option<Reading> {
        let mut child = Command::new(std::env::current_exe().expect("the program has a path"));
        child.args([
            row,
            "--cell",
            &column.to_string(),
            "--millis",
            &self.options.millis.to_string(),
        ]);
        let output = child
            .stderr(Stdio::inherit())
            .output()
            .expect("the program can run itself");
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{row} failed in column {column}"))
    }

    pub fn finish(self) -> ExitCode {
        self.excesses
            .iter()
            .for_each(|excess| eprintln!("{excess}"));
        if self.excesses.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}

/// Prints `amount` in the unit of `like`, to about three figures.
fn show(like: Reading, amount: Option<f64>) -> String {
    let Some(mut amount) = amount else {
        return "–".into();
    };
    let mut units = match like {
        Reading::Time { .. } | Reading::Span(_) => ["ns", "µs", "ms", "s"].as_slice(),
        Reading::Bytes(_) => &["B", "kB", "MB"],
    };
    while amount >= 1000.0 && units.len() > 1 {
        (amount, units) = (amount / 1000.0, &units[1..]);
    }
    let decimals = usize::from(amount < 100.0) + usize::from(amount < 10.0);
    format!("{amount:.decimals$} {}", units[0])
}
