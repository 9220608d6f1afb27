use super::*;

/// The key, the URL and the model that these variables lead to. No call is made.
fn resolved(variables: &str) -> String {
    let pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
    let env =
        Env::from_pairs(pairs.map(|(name, value)| (name.replace('*', "EVOLVECLAW_SCOPE_"), value)));
    let Some(choice) = Choice::from_env(&env) else {
        return "unconfigured".to_owned();
    };
    match choice.endpoint() {
        Ok((Endpoint { api, url, .. }, name)) => {
            format!("{} {api:?} {url} {name}", choice.api_key)
        }
        Err(error) => error.to_string().lines().take(1).collect(),
    }
}

#[test]
fn a_key_goes_only_to_its_own_endpoint() {
    for (variables, expected) in [
        ("", "unconfigured"),
        (
            "*API_KEY=k",
            "k Openai https://api.openai.com/v1 gpt-4o-mini",
        ),
        (
            "*API_KEY=k *BASE_URL=http://own/v1",
            "k Openai http://own/v1 gpt-4o-mini",
        ),
        (
            "*API_KEY=k ANTHROPIC_BASE_URL=http://a",
            "k Openai https://api.openai.com/v1 gpt-4o-mini",
        ),
        (
            "*API_KEY=sk-ant-1 *MODEL=m",
            "sk-ant-1 Anthropic https://api.anthropic.com m",
        ),
        (
            "*API_KEY=sk-ant-1 *PROVIDER=openai",
            "the key is anthropic's, and is not sent to openai",
        ),
        (
            "ANTHROPIC_API_KEY=a OPENAI_API_KEY=o",
            "a Anthropic https://api.anthropic.com claude-haiku-4-5",
        ),
        (
            "ANTHROPIC_AUTH_TOKEN=a ANTHROPIC_BASE_URL=http://a *MODEL=m",
            "a Anthropic http://a m",
        ),
        ("ANTHROPIC_API_KEY=a *PROVIDER=openai", "unconfigured"),
        (
            "OPENAI_API_KEY=o ANTHROPIC_BASE_URL=http://a *MODEL=m",
            "o Openai https://api.openai.com/v1 m",
        ),
        (
            "OPENAI_API_KEY=o OPENAI_API_BASE=http://o *MODEL=m",
            "o Openai http://o m",
        ),
        (
            "OPENAI_API_KEY=o OPENAI_BASE_URL=http://o *MODEL=m",
            "o Openai http://o m",
        ),
        (
            "OPENAI_API_KEY=o *BASE_URL=http://other *MODEL=m",
            " Openai http://other m",
        ),
        (
            "OPENAI_API_KEY=o *PROVIDER=litellm *MODEL=groq/m",
            "unconfigured",
        ),
    ] {
        assert_eq!(resolved(variables), expected, "{variables}");
    }
}

#[test]
fn litellm_means_any_openai_compatible_endpoint() {
    for (variables, expected) in [
        (
            "*MODEL=openrouter/x/m",
            "k Openrouter https://openrouter.ai/api/v1 x/m",
        ),
        (
            "*MODEL=openai/m *BASE_URL=http://own/v1/",
            "k Openai http://own/v1 m",
        ),
        (
            "*MODEL=org/m *BASE_URL=http://own/v1",
            "k Openai http://own/v1 org/m",
        ),
        (
            "*MODEL=openai/m *BASE_URL=https://openrouter.ai/api/v1",
            "k Openrouter https://openrouter.ai/api/v1 openai/m",
        ),
        ("*MODEL=org/m", "the endpoint of `org/m` is not known"),
        (
            "*MODEL=m *BASE_URL=own:80",
            "the base URL is not an http or https URL",
        ),
        ("", "no model is named"),
    ] {
        assert_eq!(
            resolved(&format!("*API_KEY=k *PROVIDER=litellm {variables}")),
            expected
        );
    }
}
