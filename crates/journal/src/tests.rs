use std::fs;

use super::*;

const NAMES: [&str; 3] = ["a.py", "b.py", "c.py"];
const OLD: &str = "price()\n";
const NEW: &str = "cost()\n";

struct Project {
    folder: tempfile::TempDir,
    root: PathBuf,
    journal: Journal,
}

fn rewrite(path: &str) -> Rewrite {
    Rewrite { path: path.into(), moved_to: None, before: OLD.into(), after: NEW.into() }
}

impl Project {
    fn with(texts: [&str; 3]) -> Project {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("root");
        fs::create_dir(&root).unwrap();
        for (name, text) in NAMES.iter().zip(texts) {
            fs::write(root.join(name), text).unwrap();
        }
        let journal = Journal::new(&folder.path().join("journals"), &root);
        Project { folder, root, journal }
    }

    fn lock(&self) -> Locked<'_> {
        self.journal.lock(&Cancel::default(), |_| {}).unwrap()
    }

    fn apply(&self, rewrites: &[Rewrite]) -> Result<()> {
        self.lock().apply(rewrites.to_vec(), &Cancel::default())
    }

    fn recover(&self, journal: &[u8], has_later_work: bool) -> Recovery {
        let locked = self.lock();
        fs::write(self.journal.path(), journal).unwrap();
        let recovery = locked.recover(|_| has_later_work).unwrap().unwrap();
        assert!(!self.journal.exists());
        recovery
    }

    fn texts(&self) -> [String; 3] {
        NAMES.map(|name| fs::read_to_string(self.root.join(name)).unwrap_or_default())
    }
}

fn journal_of_all() -> Vec<u8> {
    format::encode(&NAMES.map(rewrite), &[])
}

#[test]
fn cancelling_at_any_step_changes_nothing() {
    for steps in 0.. {
        let project = Project::with([OLD; 3]);
        let mut rewrites = NAMES.map(rewrite);
        rewrites[1].moved_to = Some("new/deep/moved.py".into());
        let mut left = 0..steps;
        let outcome = project.lock().apply_while(rewrites.into(), || left.next().map(drop).ok_or(Cancelled));
        assert!(!project.journal.exists());
        assert_eq!(project.root.join("new/deep/moved.py").exists(), outcome.is_ok());
        assert_eq!(project.root.join("new").exists(), outcome.is_ok());
        if outcome.is_ok() {
            assert_eq!(project.texts(), [NEW, "", NEW]);
            assert!(steps > NAMES.len());
            return;
        }
        assert_eq!(project.texts(), [OLD; 3]);
    }
}

#[test]
fn an_edit_meanwhile_is_kept_and_the_rest_undone_even_without_the_journal() {
    let project = Project::with([OLD; 3]);
    let outcome = project.lock().apply_while(NAMES.map(rewrite).into(), || {
        if project.texts() == [NEW, NEW, OLD] {
            fs::write(project.root.join("c.py"), "mine").unwrap();
            fs::remove_file(project.journal.path()).unwrap();
        }
        Ok(())
    });
    assert!(matches!(outcome, Err(Error::Changed(path)) if path == "c.py"));
    assert_eq!(project.texts(), [OLD, OLD, "mine"]);
}

#[test]
fn doing_nothing_or_moving_onto_a_file_is_an_error() {
    let project = Project::with([OLD; 3]);
    assert!(matches!(project.apply(&[Rewrite { after: OLD.into(), ..rewrite("a.py") }]), Err(Error::NothingToDo)));
    let onto = Rewrite { moved_to: Some("b.py".into()), ..rewrite("a.py") };
    assert!(matches!(project.apply(&[onto]), Err(Error::Taken(_))));
    assert_eq!(project.texts(), [OLD; 3]);
}

#[test]
fn an_untouched_half_is_undone_and_told_three_times() {
    // The second was written, but its end not yet cut.
    let project = Project::with([NEW, "cost()\n\n", OLD]);
    assert_eq!(project.recover(&journal_of_all(), false).outcome, Outcome::Undone);
    assert_eq!(project.texts(), [OLD; 3]);
    let told: Vec<String> = std::iter::from_fn(|| project.journal.take_notice()).collect();
    let notice = "A rename was cut short and has now been undone. Found renamed: a.py. Found not renamed: c.py. \
                  Found half written: b.py. Ask for the rename again if you still want it.";
    assert_eq!(told, [notice; 3]);
}

#[test]
fn a_write_that_stopped_between_blocks_is_undone() {
    let before = OLD.repeat(2000);
    let after = NEW.repeat(2000);
    let project = Project::with([&format!("{}{}", &after[..4096], &before[4096..]), OLD, OLD]);
    let long = Rewrite { before: before.clone().into(), after: after.into(), ..rewrite("a.py") };
    assert_eq!(project.recover(&format::encode(&[long], &[]), false).outcome, Outcome::Undone);
    assert_eq!(project.texts()[0], before);
}

#[test]
fn a_rename_that_the_user_finished_stays() {
    let project = Project::with([NEW; 3]);
    assert_eq!(project.recover(&journal_of_all(), false).outcome, Outcome::Whole);
    assert_eq!(project.texts(), [NEW; 3]);
}

#[test]
fn later_work_stops_the_undo() {
    let edited = (["cost()\n# note\n", NEW, OLD], false);
    let finished_in_part = ([NEW, OLD, NEW], false);
    let committed = ([NEW, NEW, OLD], true);
    for (texts, has_later_work) in [edited, finished_in_part, committed] {
        let project = Project::with(texts);
        let Outcome::Left { old_texts } = project.recover(&journal_of_all(), has_later_work).outcome else {
            panic!("{texts:?} was not left");
        };
        assert_eq!(project.texts(), texts);
        assert_eq!(fs::read_to_string(old_texts.join("a.py")).unwrap(), OLD);
    }
}

#[test]
fn a_damaged_journal_is_kept() {
    let whole = journal_of_all();
    let mut flipped = whole.clone();
    flipped[10] ^= 1;
    let climbing = format::encode(&[rewrite("../a.py")], &[]);
    for journal in [flipped, whole[..20].to_vec(), vec![0; 64], Vec::new(), climbing] {
        let project = Project::with([NEW, OLD, OLD]);
        let Outcome::Unreadable { kept } = project.recover(&journal, false).outcome else { panic!("it was read") };
        assert_eq!(fs::read(kept).unwrap(), journal);
        assert_eq!(project.texts(), [NEW, OLD, OLD]);
    }
}

#[cfg(unix)]
#[test]
fn a_file_stays_the_same_file() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let project = Project::with([OLD; 3]);
    let path = project.root.join("a.py");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o750)).unwrap();
    fs::hard_link(&path, project.root.join("hard.py")).unwrap();
    symlink("a.py", project.root.join("soft.py")).unwrap();
    let identity = || fs::metadata(&path).map(|file| (file.ino(), file.nlink(), file.mode(), file.uid())).unwrap();
    let before = identity();
    project.apply(&["soft.py", "a.py", "hard.py"].map(rewrite)).unwrap();
    assert_eq!(identity(), before);
    assert_eq!(fs::read_to_string(project.root.join("hard.py")).unwrap(), NEW);
    assert!(project.root.join("soft.py").is_symlink());
}

#[cfg(unix)]
#[test]
fn nothing_outside_is_written() {
    let project = Project::with([OLD; 3]);
    let outside = project.folder.path().join("outside.py");
    fs::write(&outside, OLD).unwrap();
    std::os::unix::fs::symlink(project.folder.path(), project.root.join("up")).unwrap();
    std::os::unix::fs::symlink(&outside, project.root.join("soft.py")).unwrap();
    fs::hard_link(&outside, project.root.join("hard.py")).unwrap();
    assert!(matches!(project.apply(&["a.py", "up/outside.py"].map(rewrite)), Err(Error::Outside(_))));
    assert!(matches!(project.apply(&["a.py", "soft.py"].map(rewrite)), Err(Error::Outside(_))));
    assert!(matches!(project.apply(&["a.py", "hard.py"].map(rewrite)), Err(Error::Shared(_))));
    assert_eq!(project.texts(), [OLD; 3]);
    assert_eq!(fs::read_to_string(outside).unwrap(), OLD);
}

#[test]
fn a_move_that_was_cut_short_is_undone_with_the_folders_that_it_made() {
    let project = Project::with([OLD; 3]);
    let mut rewrites = NAMES.map(rewrite);
    rewrites[0].moved_to = Some("kept/new/a.py".into());
    fs::create_dir_all(project.root.join("kept/new")).unwrap();
    fs::remove_file(project.root.join("a.py")).unwrap();
    fs::write(project.root.join("kept/new/a.py"), NEW).unwrap();
    let recovery = project.recover(&format::encode(&rewrites, &["kept/new".into()]), false);
    assert_eq!(recovery.outcome, Outcome::Undone);
    assert_eq!(project.texts(), [OLD; 3]);
    assert_eq!(fs::read_dir(project.root.join("kept")).unwrap().count(), 0);
}

#[test]
fn a_file_that_was_written_and_could_not_be_moved_is_restored() {
    let project = Project::with([OLD; 3]);
    let mut rewrites = NAMES.map(rewrite);
    rewrites[0].moved_to = Some("z.py".into());
    rewrites[1].moved_to = Some("z.py".into());
    assert!(matches!(project.apply(&rewrites), Err(Error::Taken(path)) if path == "z.py"));
    assert_eq!(project.texts(), [OLD; 3]);
    assert!(!project.journal.exists());
}

/// The bytes are spelled out, so that a change to the types cannot change them.
#[test]
fn a_journal_of_an_earlier_release_is_recovered() {
    let list = b"\x02\x04a.py\x01\x04z.py\x08price()\n\x07cost()\n\x04b.py\x00\x08price()\n\x07cost()\n";
    let checksum = xxhash_rust::xxh3::xxh3_64(list).to_le_bytes();
    for journal in [list.to_vec(), [&list[..], &checksum].concat()] {
        let project = Project::with([NEW, OLD, OLD]);
        fs::rename(project.root.join("a.py"), project.root.join("z.py")).unwrap();
        assert_eq!(project.recover(&journal, false).outcome, Outcome::Undone);
        assert_eq!(project.texts(), [OLD; 3]);
    }
}

#[test]
fn no_folder_is_made_outside() {
    let project = Project::with([OLD; 3]);
    for path in ["new/../../a.py", "new/.git/a.py"] {
        let moved = Rewrite { moved_to: Some(path.into()), ..rewrite("a.py") };
        assert!(matches!(project.apply(&[moved]), Err(Error::Outside(_))));
        assert!(!project.root.join("new").exists());
    }
}

/// `FUZZ_ROUNDS` makes the run longer.
#[test]
fn a_mangled_journal_is_read_as_it_was_written_or_not_at_all() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let mut rewrites = NAMES.map(rewrite);
    rewrites[1].moved_to = Some("new/b.py".into());
    let mut draws = 0u64..;
    let mut below = |limit: usize| xxhash_rust::xxh3::xxh3_64(&draws.next().unwrap().to_le_bytes()) as usize % limit;
    for round in 0..rounds {
        let mut bytes = format::encode(&rewrites, &["new".to_owned()][..round % 2]);
        for _ in 0..1 + below(3) {
            let at = below(bytes.len());
            match below(4) {
                0 => bytes.truncate(at + 1),
                1 => bytes.insert(at, below(256) as u8),
                _ => bytes[at] = [0, 0x7f, 0xff, below(256) as u8][below(4)],
            }
        }
        let Some((read, _)) = format::decode(&bytes) else { continue };
        // A journal of the first releases ends with its rewrites, and has no checksum to fail.
        let has_checksum = !postcard::take_from_bytes::<Vec<Rewrite>>(&bytes).unwrap().1.is_empty();
        assert!(!has_checksum || format!("{read:?}") == format!("{rewrites:?}"), "{bytes:?}");
    }
}
