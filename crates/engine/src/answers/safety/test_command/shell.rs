//! Quotes and joins commands.

#[derive(Clone, Copy, PartialEq)]
pub enum Shell {
    Posix,
    /// As of 5.1, which comes with Windows and has no `&&`.
    PowerShell,
}

impl Shell {
    /// Git Bash sets one of these variables.
    pub fn of_user() -> Shell {
        let has_bash = ["SHELL", "MSYSTEM"].iter().any(|name| std::env::var_os(name).is_some());
        if cfg!(windows) && !has_bash { Shell::PowerShell } else { Shell::Posix }
    }

    /// shlex would mix both kinds of quotes in one word, which makes a pattern hard to read.
    fn quote(self, word: &str) -> String {
        // PowerShell splits a flag at its dot, and a word at its comma.
        let is_split = word.starts_with('-') && word.contains('.');
        if !word.is_empty() && !is_split && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:=+".contains(c)) {
            return word.to_owned();
        }
        match self {
            Shell::Posix => format!("'{}'", word.replace('\'', r"'\''")),
            // It also takes typographic quotes for plain ones.
            Shell::PowerShell => {
                let doubled = |c| if "'‘’‚‛".contains(c) { vec![c, c] } else { vec![c] };
                format!("'{}'", String::from_iter(word.chars().flat_map(doubled)))
            }
        }
    }

    pub fn command(self, folder: &str, words: &[String]) -> String {
        let command = words.iter().map(|word| self.quote(word)).collect::<Vec<_>>().join(" ");
        let place = self.quote(&format!("./{folder}"));
        match self {
            _ if folder.is_empty() => command,
            Shell::Posix => format!("(cd {place} && {command})"),
            Shell::PowerShell => format!("Push-Location -LiteralPath {place}; {command}; Pop-Location"),
        }
    }

    pub fn chain(self, commands: &[String]) -> String {
        commands.join(if self == Shell::Posix { " && " } else { "; if ($LASTEXITCODE) { throw 'A test failed.' }; " })
    }
}

#[cfg(test)]
mod tests {
    use super::Shell;

    #[test]
    fn each_shell_gets_its_own_quotes() {
        let words = ["mvn", "-Da.b=c", "it's"].map(String::from);
        assert_eq!(Shell::Posix.command("a b", &words), r"(cd './a b' && mvn '-Da.b=c' 'it'\''s')");
        assert_eq!(
            Shell::PowerShell.command("a b", &words),
            "Push-Location -LiteralPath './a b'; mvn '-Da.b=c' 'it''s'; Pop-Location"
        );
    }
}
