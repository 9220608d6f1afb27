//! Brings the skills that a live agent finds outside its workspace into the copy's.

use std::{collections::BTreeSet, path::PathBuf};

use super::{Machine, live::Live};
use crate::{agents::Result, workspace::Tree};

/// Adds them under `skills/` and gives their names. As in OpenClaw, of two with one name the
/// workspace's wins, and then the earlier root's.
pub fn bring_in(
    machine: &dyn Machine,
    live: &Live,
    workspace: &mut Tree,
    lacks: &mut Vec<String>,
) -> Result<Vec<String>> {
    let own = skills(workspace).into_iter().filter(|(folder, _)| {
        folder.starts_with("skills/") || folder.starts_with(".agents/skills/")
    });
    let mut taken: BTreeSet<_> = own.map(|(_, name)| name).collect();
    let mut added = Vec::new();
    for root in roots(machine, live)? {
        if !machine.is_folder(&root)? {
            continue;
        }
        let found = machine.snapshot(&root)?;
        lacks.extend(
            found
                .omissions
                .iter()
                .map(|omission| format!("{}/{omission}", root.display())),
        );
        // A root may itself be one skill.
        let mut tree = Tree::default();
        tree.overlay(
            &root.file_name().unwrap_or_default().to_string_lossy(),
            &found.tree,
        );
        for (folder, name) in skills(&tree)
            .into_iter()
            .filter(|(_, name)| taken.insert(name.clone()))
        {
            let mut target = format!("skills/{}", last_name(&folder));
            while workspace.get(&target).is_some() {
                target.push('_');
            }
            for (path, entry) in tree.iter() {
                if let Some(rest) = path
                    .strip_prefix(&folder)
                    .filter(|rest| rest.starts_with('/'))
                {
                    workspace.insert(&format!("{target}{rest}"), entry.clone());
                }
            }
            added.push(name);
        }
    }
    Ok(added)
}

/// In the order of OpenClaw's `docs/tools/skills.md`. Its bundled skills come with the image.
fn roots(machine: &dyn Machine, live: &Live) -> Result<Vec<PathBuf>> {
    let Some(state) = &live.state else {
        return Ok(Vec::new());
    };
    let personal =
        (*state == live.home.join(".openclaw")).then(|| live.home.join(".agents/skills"));
    let mut roots = Vec::from_iter(personal);
    roots.extend([
        state.join("skills"),
        state
            .join("agents")
            .join(&live.agent_id)
            .join("agent/workshop-skills"),
    ]);
    for extra in live.config["skills"]["load"]["extraDirs"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|path| path.as_str())
    {
        roots.push(live.locate(machine, extra)?);
    }
    Ok(roots)
}

/// The folder and name of each skill. What lies below a skill's folder is part of that skill.
fn skills(tree: &Tree) -> Vec<(String, String)> {
    let is_nested = |folder: &str| {
        folder
            .match_indices('/')
            .any(|(end, _)| tree.file(&format!("{}/SKILL.md", &folder[..end])).is_some())
    };
    let describe = |(path, bytes): (&str, &bytes::Bytes)| {
        let folder = path
            .strip_suffix("/SKILL.md")
            .filter(|folder| !is_nested(folder))?;
        let text = String::from_utf8_lossy(bytes);
        let header = text.split("---").nth(1).unwrap_or_default();
        let name = header
            .lines()
            .find_map(|line| line.strip_prefix("name:"))
            .map(|name| name.trim().trim_matches(['"', '\'']));
        Some((
            folder.to_owned(),
            name.unwrap_or(last_name(folder)).to_owned(),
        ))
    };
    tree.files().filter_map(describe).collect()
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
