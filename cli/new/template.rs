//! The files of each kind of new project.

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Its path in the project, and its text.
type File = (&'static str, String);
/// A crate of FUSS, and its folder in a checkout.
type Crate = (&'static str, &'static str);

const LIBFUSS: Crate = ("libfuss", "libfuss");
const SOCCER_MODEL: Crate = ("fuss-soccer-model", "modules/soccer/model");
const SOCCER_TEAM: Crate = ("fuss-soccer-team", "modules/soccer/team");

#[derive(Clone, Copy)]
pub enum Template {
    Rust,
    Python,
    PythonPlayer,
    SoccerPlayer,
    SoccerRule,
}

macro_rules! copies {
    ($folder:literal: $($file:literal),+) => {
        vec![$(($file, String::from(include_str!(concat!($folder, "/", $file))))),+]
    };
}

impl Template {
    pub fn files(self, name: &str, checkout: Option<&str>) -> Vec<File> {
        let in_rust =
            |crates: &[Crate]| vec![manifest(name, crates, checkout), ignoring("target/")];
        let in_python = vec![requirements(checkout), ignoring("__pycache__/")];
        let (own, common) = match self {
            Self::Rust => (
                copies!("rust": "scenario.toml", "src/main.rs", "src/tank.rs"),
                in_rust(&[LIBFUSS]),
            ),
            Self::Python => {
                (copies!("python": "scenario.toml", "tank.py", "test_tank.py"), in_python)
            }
            Self::PythonPlayer => (copies!("python-player": "team.py", "test_team.py"), in_python),
            Self::SoccerPlayer => {
                (copies!("soccer-player": "src/main.rs"), in_rust(&[SOCCER_TEAM]))
            }
            Self::SoccerRule => (
                copies!("soccer-rule": "scenario.toml", "src/main.rs"),
                in_rust(&[LIBFUSS, SOCCER_MODEL]),
            ),
        };
        [own, common].concat()
    }

    pub fn next_commands(self, name: &str) -> Vec<String> {
        let play =
            format!("fuss soccer match --left 'target/debug/{name} {{host}}:{{port}} {{name}}'");
        let install =
            "python3 -m pip install --requirement requirements.txt  # unless you have fuss-sim";
        let commands: &[&str] = match self {
            Self::Rust => &["cargo test", "fuss run scenario.toml --log level"],
            Self::Python => &[install, "python3 -m unittest", "fuss run scenario.toml --log level"],
            Self::PythonPlayer => &[
                install,
                "python3 -m unittest",
                "fuss soccer match --left 'python3 team.py {host} {port} {name}'",
            ],
            Self::SoccerPlayer => &["cargo test", "cargo build", &play],
            Self::SoccerRule => &["cargo test", "fuss run scenario.toml"],
        };
        commands.iter().map(|&command| command.into()).collect()
    }
}

fn manifest(name: &str, crates: &[Crate], checkout: Option<&str>) -> File {
    let dependency = |(name, folder): &Crate| match checkout {
        Some(checkout) => {
            let path = toml::Value::from(format!("{checkout}/{folder}"));
            format!("{name} = {{ version = \"{VERSION}\", path = {path} }}\n")
        }
        None => format!("{name} = \"{VERSION}\"\n"),
    };
    let mut dependencies: String = crates.iter().map(dependency).collect();
    if crates.contains(&LIBFUSS) {
        dependencies += "serde = { version = \"1\", features = [\"derive\"] }\n";
    }
    if crates.contains(&SOCCER_TEAM) {
        dependencies += "\n# It thinks too slowly without optimisation.\n";
        dependencies += "[profile.dev.package.fuss-soccer-team]\nopt-level = 3\n";
    }
    let text = include_str!("Cargo.toml.in").replace("{name}", name);
    ("Cargo.toml", text.replace("{dependencies}", dependencies.trim_end()))
}

fn requirements(checkout: Option<&str>) -> File {
    let line = match checkout {
        Some(checkout) => format!("{checkout}/bindings/python\n"),
        None => format!("fuss-sim>={VERSION}\n"),
    };
    ("requirements.txt", line)
}

fn ignoring(folder: &str) -> File {
    (".gitignore", format!("{folder}\n"))
}
