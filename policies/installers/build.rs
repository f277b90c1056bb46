//! Compiles the tables in `data/` into constants, so that nothing is parsed at run time and an
//! invalid row fails the build.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Index;
use std::path::Path;
use std::{env, fs};

use foghorn_sdk::{Table, Timeline};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A row in which a cell of `-` is empty.
struct Row(foghorn_sdk::Row);

impl Index<&str> for Row {
    type Output = str;

    fn index(&self, column: &str) -> &str {
        Some(self.0.get(column)).filter(|cell| *cell != "-").unwrap_or_default()
    }
}

fn main() -> Result<()> {
    let kinds = read("kinds")?;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in read("settings")? {
        groups.entry(variant(&row["says"])).or_default().push(field(&row, &kinds)?);
    }
    let settings = groups
        .iter()
        .map(|(kind, fields)| format!("(SettingKind::{kind}, &[{}])", fields.join(",\n")));
    let kind_patterns: Vec<_> = kinds.iter().filter_map(kind_pattern).collect();

    let images = read("images")?;
    let images = images.iter().map(|row| format!("{:?}", &row["image"])).collect();

    let node_images = read("node-images")?.iter().map(node_image).collect::<Result<_>>()?;

    let out = env::var("OUT_DIR")?;
    for (name, items) in [
        ("kinds", kind_patterns),
        ("settings", settings.collect()),
        ("images", images),
        ("node_images", node_images),
    ] {
        fs::write(Path::new(&out).join(format!("{name}.rs")), format!("&[{}]", items.join(",\n")))?;
    }
    println!("cargo::rerun-if-changed=data");
    Ok(())
}

/// Reads the rows of a table, and checks that each has a source. The source is the last column, so
/// this also catches a row with the wrong number of cells.
fn read(table: &str) -> Result<Vec<Row>> {
    let path = format!("data/{table}.tsv");
    let rows = Table::new(fs::read_to_string(&path)?.leak()).rows().zip(2..);
    let checked = rows.map(|(row, line)| match row.get("source").starts_with("https://") {
        true => Ok(Row(row)),
        false => Err(format!("{path}:{line} has no source in its last column").into()),
    });
    checked.collect()
}

/// The variant that a cell names: `ProxyMode` for `proxy-mode`.
fn variant(cell: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
    };
    cell.split('-').map(capitalised).collect::<Vec<String>>().concat()
}

fn kind_pattern(row: &Row) -> Option<String> {
    let role = Some(variant(&row["role"])).filter(|role| !role.is_empty())?;
    let (group, kind) = row["kind"].split_once('/').unwrap_or(("*", &row["kind"]));
    Some(format!("KindPattern {{ group: {group:?}, kind: {kind:?}, role: Role::{role} }}"))
}

fn field(row: &Row, kinds: &[Row]) -> Result<String> {
    let (holder, path) = (&row["holder"], &row["path"]);
    let held = kinds.iter().filter(|kind| kind["holder"] == *holder);
    let kinds: Vec<_> = held.map(|kind| &kind["kind"]).collect();
    if kinds.is_empty() && holder != "*" {
        return Err(format!("data/kinds.tsv has no holder `{holder}`").into());
    }
    let component = match &row["component"] {
        "" => "None".to_owned(),
        name => format!("Some(Component::named({name:?}).expect(\"a component's name\"))"),
    };
    let spelling = match row["spelling"].split_once(':').unwrap_or((&row["spelling"], "")) {
        ("capitals", prefix) => format!("Capitals {{ prefix: {prefix:?} }}"),
        ("default", value) => format!("Default {{ value: {value:?} }}"),
        _ => variant(&row["spelling"]),
    };
    let overridden_by = match &row["overridden_by"] {
        "" => "None".to_owned(),
        "--config" => "Some(Override::ConfigFile)".to_owned(),
        path => format!("Some(Override::Field({path:?}))"),
    };
    Ok(format!(
        "Field {{ kinds: &{kinds:?}, component: {component}, path: {path:?}, \
         spelling: Spelling::{spelling}, overridden_by: {overridden_by}, \
         only_if: {}, certain_if: {} }}",
        conditions(&row["only_if"]),
        match &row["certain_if"] {
            "never" => "None".to_owned(),
            cell => format!("Some({})", conditions(cell)),
        },
    ))
}

fn conditions(cell: &str) -> String {
    let conditions = cell.split_whitespace().map(|condition| {
        let holds = !condition.starts_with('!');
        let condition = condition.trim_start_matches('!');
        let (path, test) =
            condition.split_at(condition.find(['=', '~', '@']).unwrap_or(condition.len()));
        let test = match test.split_at_checked(1) {
            Some(("=", text)) => format!("Is({text:?})"),
            Some(("~", text)) => format!("Contains({text:?})"),
            Some((_, majors)) => format!("Major(&{:?})", Vec::from_iter(majors.split('|'))),
            None => "Present".to_owned(),
        };
        format!("Condition {{ path: {path:?}, test: Test::{test}, holds: {holds} }}")
    });
    format!("&[{}]", Vec::from_iter(conditions).join(", "))
}

fn node_image(row: &Row) -> Result<String> {
    row["timeline"].parse::<Timeline>()?;
    let list = |column: &str| Vec::from_iter(row[column].split_whitespace());
    let texts = ["system", "provider", "timeline", "instead", "word", "source"];
    Ok(format!(
        "NodeImage {{ {} boots_cgroup_v1: {}, has_containerd_1: {}, names: &{:?}, \
         keys: &{:?} }}",
        texts.map(|column| format!("{column}: {:?},", &row[column])).concat(),
        &row["cgroup"] == "v1",
        &row["containerd"] == "1",
        list("names"),
        list("keys"),
    ))
}
