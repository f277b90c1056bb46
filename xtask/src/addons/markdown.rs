//! Reads the tables of a Markdown page.

use anyhow::{Result, ensure};

use super::Record;

/// Returns the rows of the tables that have all of `columns`. Fails unless there are exactly
/// `count` such tables.
pub fn records(text: &str, columns: &[&str], count: usize) -> Result<Vec<Record>> {
    let lines = Vec::from_iter(text.lines());
    let (mut records, mut found) = (Vec::new(), 0);
    for (index, pair) in lines.windows(2).enumerate() {
        let headings = cells(pair[0]);
        let has = |column: &&str| headings.iter().any(|heading| heading == column);
        if !is_rule(pair[1]) || !columns.iter().all(has) {
            continue;
        }
        found += 1;
        let rows = lines.iter().zip(1..).skip(index + 2);
        for (line, number) in rows.take_while(|(line, _)| line.contains('|')) {
            let cells = cells(line);
            let (actual, expected) = (cells.len(), headings.len());
            ensure!(actual == expected, "line {number} has {actual} cells and not {expected}");
            records.push(headings.iter().cloned().zip(cells).collect());
        }
    }
    ensure!(
        found == count,
        "the number of tables with the columns `{}` is {found} and not {count}",
        columns.join("`, `")
    );
    Ok(records)
}

/// Returns whether this is the line below a table's headings, such as `|---|:-:|`.
fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    line.strip_suffix('|').unwrap_or(line).split('|').map(plain_text).collect()
}

/// Returns a cell's text without emphasis, footnote marks and link targets.
fn plain_text(cell: &str) -> String {
    let mut text = cell.to_owned();
    for (open, close) in [("](", ")"), ("][", "]"), ("[^", "]"), ("<sup>", "</sup>")] {
        while let Some((before, rest)) = text.split_once(open)
            && let Some((_, after)) = rest.split_once(close)
        {
            text = format!("{before}{after}");
        }
    }
    Vec::from_iter(text.replace(['*', '`', '[', ']', '\\'], "").split_whitespace()).join(" ")
}
