//! pytest, Django's runner and unittest, under the project's own interpreter.

use naksh_ide::Test;

use super::{Batch, Place, Start, below};

/// The files that set pytest up, each with what it then says.
const PYTEST_SETTINGS: [(&str, &str); 6] = [
    ("conftest.py", ""),
    ("pytest.ini", ""),
    ("pytest.toml", ""),
    ("pyproject.toml", "pytest"),
    ("setup.cfg", "pytest"),
    ("tox.ini", "pytest"),
];
const ENVIRONMENTS: [&str; 4] =
    [".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe"];
const MANAGERS: [(&str, &str); 4] = [
    ("uv.lock", "uv run python"),
    ("poetry.lock", "poetry run python"),
    ("pdm.lock", "pdm run python"),
    ("Pipfile.lock", "pipenv run python"),
];

pub fn start(place: Place) -> Option<Start> {
    let text = place.text();
    let says = |name: &str, word: &str| place.folders().any(|folder| place.says(folder, name, word));
    let is_set_up = PYTEST_SETTINGS.iter().any(|(name, word)| says(name, word));
    let needs_pytest = text.contains("pytest") || !text.contains("class ");
    let start = |folder: &str, runner: &str, arguments| {
        Some(Start::new(folder, &format!("{} {runner}", interpreter(place, folder)), arguments))
    };
    if let Some(folder) = place.nearest(&["manage.py"]) {
        // Without its plugin, pytest does not load Django's settings.
        let knows_django = |(name, _): &(&str, &str)| {
            says(name, "pytest")
                && ["DJANGO_SETTINGS_MODULE", "--ds", "pytest-django"].iter().any(|word| says(name, word))
        };
        let is_pytest = says("conftest.py", "") || says("pytest.ini", "") || PYTEST_SETTINGS.iter().any(knows_django);
        if !needs_pytest && !is_pytest {
            return start(folder, "manage.py test", labels);
        }
    }
    let folder = place.nearest(&["pyproject.toml", "pytest.ini", "setup.py", "manage.py"]).unwrap_or_default();
    if is_set_up || needs_pytest || !text.contains("TestCase") {
        start(folder, "-m pytest", node_ids)
    } else {
        start(folder, "-m unittest", labels)
    }
}

/// As seen from `start`, which is one of the folders around the file.
fn interpreter(place: Place, start: &str) -> String {
    for (steps, folder) in place.folders().skip_while(|&folder| folder != start).enumerate() {
        if let Some(path) = ENVIRONMENTS.iter().find(|path| place.has(folder, path)) {
            return "../".repeat(steps) + path;
        }
        if let Some((_, program)) = MANAGERS.iter().find(|(lock, _)| place.has(folder, lock)) {
            return (*program).to_owned();
        }
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let is_installed = |name: &str| std::env::split_paths(&search_path).any(|folder| folder.join(name).is_file());
    if !is_installed("python") && is_installed("python3") { "python3".into() } else { "python".into() }
}

fn qualified(test: &Test, name: &str, separator: &str) -> String {
    let parts = test.class.split('.').filter(|part| !part.is_empty()).chain([name]);
    parts.flat_map(|part| [separator, part]).collect()
}

fn node_ids(batch: &Batch) -> Vec<Vec<String>> {
    vec![batch.paths(|test, name| qualified(test, name, "::"))]
}

fn labels(batch: &Batch) -> Vec<Vec<String>> {
    vec![batch.each(|test| {
        let module = below(batch.folder, test.file.path()).trim_end_matches(".py").replace('/', ".");
        module + &batch.name(test).map(|name| qualified(test, name, ".")).unwrap_or_default()
    })]
}
