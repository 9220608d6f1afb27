//! What is masked in all that a campaign stores and says.

use crate::{
    config::{Case, Env, Guidelines, Selection},
    redact::Redactor,
    workspace::Tree,
};

/// Masks the keys that this campaign handles. Other variables never reach a provider or container,
/// and one that holds an ordinary word must not damage the evidence.
pub(super) fn of_campaign(env: &Env, selection: &Selection) -> Redactor {
    let profile = &selection.run_profile;
    let keys = selection
        .models()
        .filter_map(|model| model.endpoint.key_variable.as_ref());
    let tools = profile.openclaw.iter().flat_map(|settings| &settings.env);
    let sidecars = profile.arms.iter().filter_map(|arm| match &arm.guidelines {
        Some(Guidelines::Url { token_env, .. }) => token_env.as_ref(),
        _ => None,
    });
    let names = keys.chain(tools).chain(sidecars);
    let values = names.filter_map(|name| env.get(name)).map(str::to_owned);
    let evaluation = selection.evaluation_profile.as_ref();
    match evaluation.is_none_or(|profile| profile.security.redact_secrets) {
        true => Redactor::new(values),
        false => Redactor::known_only(values),
    }
}

/// Leaves alone the key-shaped text that the trial was given: a case may be about one, and a
/// check that it was not repeated must be able to see it.
pub(super) fn of_trial(campaign: &Redactor, case: &Case, before: &Tree) -> Redactor {
    let messages = case.messages.iter().chain(&case.turns);
    let said = messages
        .map(|message| &message.content)
        .chain(case.attachments.iter().map(|attachment| &attachment.text));
    let files = before.files().map(|(_, bytes)| &bytes[..]);
    campaign.sparing(files.chain(said.map(|text| text.as_bytes())))
}
