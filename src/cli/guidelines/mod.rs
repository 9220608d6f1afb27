//! `clawlab guidelines`: the live sidecar's rules. It works on the files, which a running server
//! notices by itself.

mod export;

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use indexmap::IndexMap;
use serde_json::json;

use self::export::{Export, export};
use super::{Exit, Failure, Result, block_on, note, print};
use crate::{
    config::Env,
    guidelines::{
        DEFAULT_AGENT, Item,
        file::GuidelineFile,
        memory::{Memory, State, Verdict},
        plugin::Installation,
        rule::{Agents, Domains, RuleId},
        screen::Screen,
    },
    terminal::{printable, printable_line},
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The memory's folder [EVOLVECLAW_SCOPE_DATA; default: ./scope_data, or the installed plugin's]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The plugin's `agentName` [default: all agents, or the only one]
    #[arg(long, global = true, value_name = "NAME")]
    agent: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Show each stored rule with its id, source and counts
    List {
        /// Show the rejected rules instead
        #[arg(long)]
        rejected: bool,
        #[arg(long, value_name = "FORMAT", default_value = "text")]
        output: Listing,
    },
    /// Remove rules
    Remove {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Also keep them from being learned again
        #[arg(long)]
        reject: bool,
    },
    /// Add the rules of a Markdown list, of SCOPE's JSON or of a scope_data folder
    Import {
        file: PathBuf,
        /// Keep these rules from groups and other people's conversations
        #[arg(long)]
        personal: bool,
    },
    /// Write the rules out
    Export(Export),
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Listing {
    Text,
    Json,
}

/// The process's variables over those of `./.env`.
pub(super) fn environment() -> Result<Env> {
    let (env, warnings) = Env::load(".".as_ref())?;
    warnings
        .iter()
        .for_each(|warning| note(format_args!("warning: {warning}")));
    Ok(env)
}

/// The folder that `serve` and `guidelines` agree on.
pub(super) fn data_folder(given: Option<PathBuf>, env: &Env) -> PathBuf {
    let here = PathBuf::from("scope_data");
    let installed = || {
        (!here.is_dir())
            .then(|| Installation::locate(None, env).data_folder())
            .flatten()
    };
    given
        .or(env.get("EVOLVECLAW_SCOPE_DATA").map(PathBuf::from))
        .or_else(installed)
        .unwrap_or(here)
}

impl Args {
    pub fn run(self) -> Result {
        let folder = data_folder(self.data, &environment()?);
        let memory = Memory::open(&folder);
        let state = memory.read();
        if !state.damage.is_empty() {
            let folder = folder.display();
            return Err(Failure::usage(format!(
                "the memory in {folder} cannot be read\nhelp: repair the file named above, or move it away"
            )));
        }
        let agent = self.agent.as_deref();
        match self.action {
            Action::List { rejected, output } => list(
                &chosen(
                    if rejected {
                        &state.rejected
                    } else {
                        &state.agents
                    },
                    agent,
                ),
                output,
                &folder,
            ),
            Action::Remove { ids, reject } => remove(&memory, agent, ids, reject),
            Action::Import { file, personal } => import(&memory, agent, &file, personal),
            Action::Export(options) => export(&state, agent, options),
        }?;
        Ok(Exit::Success)
    }
}

/// The agents that have rules: all, or the one that is named.
fn chosen(agents: &Agents, agent: Option<&str>) -> Agents {
    let mut agents = agents.clone();
    agents.retain(|name, domains| agent.is_none_or(|agent| agent == name) && count(domains) > 0);
    agents
}

fn count(domains: &Domains) -> usize {
    domains.values().map(Vec::len).sum()
}

fn list(agents: &Agents, output: Listing, folder: &Path) -> Result<()> {
    let mut text = String::new();
    let mut items: IndexMap<_, Vec<_>> = IndexMap::new();
    for (agent, domains) in agents {
        writeln!(text, "{}", printable_line(agent))?;
        for (domain, rule) in domains
            .iter()
            .flat_map(|(domain, rules)| rules.iter().map(move |rule| (domain, rule)))
        {
            let marks = [
                (rule.approved, ", approved"),
                (rule.is_personal(domain), ", personal"),
            ];
            let marks: String = marks
                .into_iter()
                .filter_map(|(applies, mark)| applies.then_some(mark))
                .collect();
            let facts = format!(
                "{}  {domain}, {}, helpful {}, harmful {}{marks}",
                rule.id, rule.source, rule.helpful, rule.harmful
            );
            writeln!(
                text,
                "  {}\n    {}",
                printable_line(&facts),
                printable(&rule.text).replace('\n', "\n    ")
            )?;
            items
                .entry(agent)
                .or_default()
                .push(Item::stored(domain, rule));
        }
    }
    match output {
        Listing::Json => print(format_args!("{:#}", json!(items))),
        Listing::Text if text.is_empty() => print(format_args!(
            "There are no such guidelines in {}.",
            folder.display()
        )),
        Listing::Text => print(text.trim_end()),
    }
}

fn remove(memory: &Memory, agent: Option<&str>, ids: Vec<String>, reject: bool) -> Result<()> {
    let state = memory.read();
    let agents = chosen(&state.agents, agent);
    // All are looked up first, so that one mistyped id removes nothing.
    let mut targets = Vec::new();
    for id in ids.into_iter().map(RuleId::from) {
        let owners: Vec<_> = agents
            .keys()
            .filter(|name| state.find(name, &id).is_some())
            .collect();
        match owners[..] {
            [owner] => targets.push((owner.clone(), id)),
            [] => {
                return Err(Failure::usage(format!(
                    "no guideline has the id `{id}`\nhelp: `clawlab guidelines list` shows the ids"
                )));
            }
            _ => {
                return Err(Failure::usage(format!(
                    "several agents have `{id}`\nhelp: choose one of {owners:?} with --agent"
                )));
            }
        }
    }
    let removed: Vec<_> = save(memory, move |state| {
        let take = |(agent, id): &(String, RuleId)| match reject {
            true => state.judge(agent, id, Verdict::Reject, None),
            false => state.remove(agent, id).map(|(_, rule)| rule),
        };
        targets.iter().filter_map(take).collect()
    })?;
    let verb = if reject { "Rejected" } else { "Removed" };
    removed
        .iter()
        .try_for_each(|rule| print(format_args!("{verb}: {}", printable_line(&rule.text))))
}

fn import(memory: &Memory, agent: Option<&str>, file: &Path, personal: bool) -> Result<()> {
    let file = if file.is_dir() {
        &file.join("strategic_memory/global_rules.json")
    } else {
        file
    };
    let stored = chosen(&memory.read().agents, None);
    let only = stored
        .keys()
        .next()
        .filter(|_| stored.len() == 1)
        .map(String::as_str);
    let mut agents =
        GuidelineFile::read(file)?.into_agents(agent.or(only).unwrap_or(DEFAULT_AGENT));
    if let Some(agent) = agent {
        // A file of one agent is imported under the given name; of several, that one is picked.
        let picked = agents
            .get(agent)
            .or(agents.values().next().filter(|_| agents.len() == 1));
        let missing = || {
            Failure::usage(format!(
                "{}: it has no agent `{agent}`\nhelp: leave --agent out to import all",
                file.display()
            ))
        };
        agents = Agents::from([(agent.to_owned(), picked.ok_or_else(missing)?.clone())]);
    }
    let screen = Screen::default();
    for rule in agents
        .values_mut()
        .flat_map(|domains| Arc::make_mut(domains).values_mut().flatten())
    {
        if screen.holds_secret(&rule.text) {
            rule.text = screen.redact(&rule.text).into_owned();
            note(format_args!(
                "warning: a secret was masked: {}",
                printable_line(&rule.text)
            ));
        }
        rule.rationale = rule
            .rationale
            .as_deref()
            .map(|why| screen.redact(why).into_owned());
        rule.personal = personal.then_some(true).or(rule.personal);
    }
    let lines: Vec<_> = save(memory, move |state| {
        let add = |(agent, domains): (&String, &Arc<Domains>)| {
            let added = state.import(agent, domains);
            format!(
                "Imported {added} of {} guidelines for {}.",
                count(domains),
                printable_line(agent)
            )
        };
        agents.iter().map(add).collect()
    })?;
    lines.into_iter().try_for_each(print)
}

fn save<T: Send + 'static>(
    memory: &Memory,
    change: impl FnOnce(&mut State) -> T + Send + 'static,
) -> Result<T> {
    block_on(async { memory.update(change).await.map_err(Failure::incomplete) })
}
