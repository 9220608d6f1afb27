//! Turns a conversation of a live OpenClaw into a draft case. The live state is only read.

mod conversation;
mod correction;
mod draft;
mod files;
pub(crate) mod store;
mod wrappers;

use self::store::{Session, Store};
pub use self::{
    conversation::{Conversation, Turn},
    correction::{Correction, Span},
    draft::{Drafted, Request},
};
use super::{Live, Machine, Options, Screen};
use crate::{
    agents::{AgentError, Result},
    report::format::some_of,
    workspace::Tree,
};

/// A live agent's conversations. All text that leaves it has its secrets masked.
pub struct History<'a> {
    live: Live,
    store: Store<'a>,
    /// As it is today.
    workspace: Tree,
    screen: Screen,
}

impl<'a> History<'a> {
    pub fn open(machine: &'a dyn Machine, options: Options) -> Result<Self> {
        let live = Live::find(machine, options)?;
        let Some(state) = &live.state else {
            return Err(AgentError::capture(
                format!(
                    "{} is a workspace, which holds no conversations",
                    live.workspace.display()
                ),
                "give OpenClaw's state folder to --from-dir",
            ));
        };
        let store = Store::open(
            machine,
            &state.join("agents").join(live.agent_id.to_lowercase()),
        )?;
        let workspace = match machine.is_folder(&live.workspace)? {
            true => live.read_workspace(machine)?.tree,
            false => Tree::default(),
        };
        let screen = Screen::new(machine, &live, &workspace)?;
        Ok(Self {
            live,
            store,
            workspace,
            screen,
        })
    }

    /// Those in which a person speaks, the latest first. Each is read only when it is reached.
    pub fn conversations(&self) -> impl Iterator<Item = Result<Conversation>> {
        let all = self.store.sessions.iter().map(|session| self.read(session));
        all.filter(|read| !read.as_ref().is_ok_and(|found| found.turns.is_empty()))
    }

    /// The conversation with this key or with an id that starts so, or else the latest.
    pub fn conversation(&self, wanted: Option<&str>) -> Result<Conversation> {
        const HELP: &str =
            "`clawlab case conversations` lists them, and --agent names another agent";
        let agent = &self.live.agent_id;
        let Some(wanted) = wanted else {
            let none =
                || AgentError::capture(format!("the agent `{agent}` has no conversation"), HELP);
            return self.conversations().next().ok_or_else(none)?;
        };
        let sessions = || self.store.sessions.iter();
        let exact = sessions()
            .find(|session| session.id == wanted || session.key.as_deref() == Some(wanted));
        let matching: Vec<_> = match exact {
            Some(session) => vec![session],
            None => sessions()
                .filter(|session| session.id.starts_with(wanted))
                .collect(),
        };
        let problem = match matching[..] {
            [] => format!("the agent `{agent}` has no conversation `{wanted}`"),
            [only] => match self.read(only)? {
                found if found.turns.is_empty() => format!("`{wanted}` holds no message of a user"),
                found => return Ok(found),
            },
            _ => format!(
                "`{wanted}` could be any of {}",
                some_of(&Vec::from_iter(matching.iter().map(|session| &session.id)))
            ),
        };
        Err(AgentError::capture(problem, HELP))
    }

    fn read(&self, session: &Session) -> Result<Conversation> {
        let entries = self.store.entries(session)?;
        let mut conversation = Conversation::new(session.id.clone(), session.key.clone(), &entries);
        for turn in &mut conversation.turns {
            turn.text = self.screen.text(&turn.text, true);
            turn.reply = self.screen.text(&turn.reply, true);
        }
        Ok(conversation)
    }
}
