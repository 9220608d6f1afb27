//! `clawlab serve`: the guideline sidecar for a live OpenClaw.

use std::{
    fmt::Display,
    io,
    net::{SocketAddr, ToSocketAddrs},
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
    str::FromStr,
    time::Duration,
};

use axum::serve::ListenerExt;
use clap::ValueEnum;
use tokio::net::TcpListener;

use super::{
    Exit, Failure, Result, block_on,
    guidelines::{data_folder, environment},
    on_interrupt, print,
};
use crate::{
    config::Env,
    guidelines::{
        scope::{MOST_CANDIDATES, Mode, Settings, Threshold},
        screen::Screen,
        server::{self, Choice, Options},
    },
};

const DEFAULT_DAILY_CALLS: u32 = 500;

/// How long steps in progress get to finish. Those cut off were never acknowledged.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

/// Every option may also be set by the variable in brackets, in the environment or in `./.env`.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The model comes from EVOLVECLAW_SCOPE_PROVIDER, _MODEL, _API_KEY and _BASE_URL, or else from the \
plugin. CLAWLAB_SIDECAR_TOKEN sets a bearer token, which any address but loopback needs. \
docs/sidecar.md lists the learner's thresholds and caps.")]
pub struct Args {
    /// The address to listen on [EVOLVECLAW_HOST; default: 127.0.0.1]
    #[arg(long)]
    host: Option<String>,
    /// 0 picks a free one [EVOLVECLAW_PORT; default: 5757]
    #[arg(long)]
    port: Option<u16>,
    /// The memory's folder [EVOLVECLAW_SCOPE_DATA; default: ./scope_data, or the installed plugin's]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// What to look for in turns without an error [EVOLVECLAW_SYNTHESIS_MODE; default: efficiency]
    #[arg(long)]
    mode: Option<Mode>,
    /// Write N candidates for each rule and pick the best [CLAWLAB_BEST_OF; default: 1]
    #[arg(long, value_name = "N")]
    best_of: Option<NonZeroUsize>,
    /// The most model calls in a day [CLAWLAB_DAILY_CALLS; default: 500]
    #[arg(long, value_name = "N")]
    daily_calls: Option<u32>,
    /// Run as the plugin's child: end with stdin, and leave OpenClaw's own keys and `.env` alone
    #[arg(long, hide = true)]
    for_plugin: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let mut env = if self.for_plugin {
            Env::of_process()
        } else {
            environment()?
        };
        let secrets = Screen::secrets_in(&env);
        if self.for_plugin {
            let own = |(name, _): &(&str, &str)| {
                name.starts_with("EVOLVECLAW_") || name.starts_with("CLAWLAB_")
            };
            env = Env::from_pairs(env.iter().filter(own));
        }
        let token = env.get("CLAWLAB_SIDECAR_TOKEN");
        let address = self.address(&env)?;
        if token.is_none() && !address.ip().is_loopback() {
            return Err(Failure::usage(format!(
                "other machines could reach {address}, and no token is set\nhelp: set CLAWLAB_SIDECAR_TOKEN, and the same `token` in the plugin"
            )));
        }
        let data = data_folder(self.data.clone(), &env);
        let router = server::router(Options {
            data: &data,
            settings: self.settings(&env)?,
            daily_calls: self
                .daily_calls
                .or(variable(&env, "CLAWLAB_DAILY_CALLS")?)
                .unwrap_or(DEFAULT_DAILY_CALLS),
            token,
            secrets,
            model: Choice::from_env(&env),
        })?;

        block_on(async {
            let stop = on_interrupt()?;
            if self.for_plugin {
                let stop = stop.clone();
                std::thread::spawn(move || {
                    let _ = io::copy(&mut io::stdin(), &mut io::sink());
                    stop.cancel();
                });
            }
            let listener = TcpListener::bind(address).await.map_err(|error| {
                Failure::usage(format!("cannot listen on {address}: {error}\nhelp: stop the sidecar that runs there, or pass another --port"))
            })?;
            print(format_args!("http://{}", listener.local_addr()?))?;
            tracing::info!("serving the guidelines in {}", data.display());
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            let serving = axum::serve(listener, router)
                .with_graceful_shutdown(stop.clone().cancelled_owned());
            tokio::select! {
                served = serving => served.map_err(Failure::incomplete)?,
                () = async { stop.cancelled().await; tokio::time::sleep(SHUTDOWN_GRACE).await } => {}
            }
            Ok(Exit::Success)
        })
    }

    fn address(&self, env: &Env) -> Result<SocketAddr> {
        let host = self
            .host
            .as_deref()
            .or(env.get("EVOLVECLAW_HOST"))
            .unwrap_or("127.0.0.1");
        let port = self
            .port
            .or(variable(env, "EVOLVECLAW_PORT")?)
            .unwrap_or(5757);
        let addresses = (host.trim_matches(['[', ']']), port).to_socket_addrs();
        // `localhost` may have both, and the plugin's default is the IPv4 one.
        let address = addresses
            .ok()
            .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
        address.ok_or_else(|| {
            Failure::usage(format!(
                "`{host}` is not an address\nhelp: use one such as 127.0.0.1"
            ))
        })
    }

    fn settings(&self, env: &Env) -> Result<Settings> {
        let defaults = Settings::default();
        let quality = match env
            .get("EVOLVECLAW_QUALITY_ANALYSIS")
            .map(str::to_lowercase)
            .as_deref()
        {
            None | Some("true" | "1" | "yes" | "on") => true,
            Some("false" | "0" | "no" | "off") => false,
            Some(_) => return Err(invalid("EVOLVECLAW_QUALITY_ANALYSIS", "use true or false")),
        };
        let every: Option<NonZeroU32> = variable(env, "EVOLVECLAW_QUALITY_FREQUENCY")?;
        let models = env
            .get("CLAWLAB_CANDIDATE_MODELS")
            .unwrap_or_default()
            .split(',')
            .map(str::trim);
        let candidate_models: Vec<_> = models
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect();
        let settings = Settings {
            mode: self
                .mode
                .or(choice(env, "EVOLVECLAW_SYNTHESIS_MODE")?)
                .unwrap_or(defaults.mode),
            quality_every: every.or(defaults.quality_every).filter(|_| quality),
            accept_threshold: choice::<Threshold>(env, "EVOLVECLAW_ACCEPT_THRESHOLD")?
                .map_or(defaults.accept_threshold, f64::from),
            strategic_threshold: variable(env, "EVOLVECLAW_STRATEGIC_THRESHOLD")?
                .unwrap_or(defaults.strategic_threshold),
            rules_per_task: variable(env, "EVOLVECLAW_MAX_RULES_PER_TASK")?
                .unwrap_or(defaults.rules_per_task),
            rules_per_domain: variable(env, "EVOLVECLAW_MAX_STRATEGIC_PER_DOMAIN")?
                .unwrap_or(defaults.rules_per_domain),
            best_of: self
                .best_of
                .or(variable(env, "CLAWLAB_BEST_OF")?)
                .unwrap_or(defaults.best_of.saturating_add(candidate_models.len())),
            candidate_models,
            trace_budget: variable(env, "CLAWLAB_TRACE_BUDGET")?.unwrap_or(defaults.trace_budget),
        };
        if !(0.0..=1.0).contains(&settings.strategic_threshold) {
            return Err(invalid(
                "EVOLVECLAW_STRATEGIC_THRESHOLD",
                "use a number from 0 to 1",
            ));
        }
        if settings.best_of.get() > MOST_CANDIDATES {
            return Err(invalid(
                "--best-of or CLAWLAB_BEST_OF",
                format_args!("use at most {MOST_CANDIDATES}"),
            ));
        }
        Ok(settings)
    }
}

fn variable<T: FromStr<Err: Display>>(env: &Env, name: &str) -> Result<Option<T>> {
    let parse = |text: &str| {
        text.parse()
            .map_err(|error| invalid(name, format_args!("use a number; `{text}` gives: {error}")))
    };
    env.get(name).map(parse).transpose()
}

fn choice<T: ValueEnum>(env: &Env, name: &str) -> Result<Option<T>> {
    let parse = |text| {
        T::from_str(text, true).map_err(|_| {
            let values = T::value_variants().iter().filter_map(T::to_possible_value);
            let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
            invalid(name, format_args!("use one of {}", names.join(", ")))
        })
    };
    env.get(name).map(parse).transpose()
}

fn invalid(name: &str, help: impl Display) -> Failure {
    Failure::usage(format!(
        "{name} has a value that cannot be used\nhelp: {help}"
    ))
}
