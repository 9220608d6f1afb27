//! `agent capture` from real containers.

use std::fs;

use clawlab::engine::{self, Spec};

use crate::support::{project::Project, provider::Provider};

const IMAGE: &str = "localhost/openclaw:2026.9.6";

fn project(provider: &Provider) -> Project {
    let mut project = Project::new(provider);
    match std::env::var("DOCKER_HOST") {
        Ok(host) => project.set("DOCKER_HOST", &host),
        Err(_) => project.unset("DOCKER_HOST"),
    }
    project
}

#[tokio::test(flavor = "multi_thread")]
async fn a_running_container_is_captured_by_its_own_variables() {
    let engine = engine::connect(&Default::default()).await.unwrap();
    let spec = Spec {
        image_id: engine.image(IMAGE).await.unwrap().id,
        command: vec!["cat".into()],
        env: vec![
            "OPENCLAW_STATE_DIR=/tmp/it's state".into(),
            "SHOP_TOKEN=from-the-environment".into(),
        ],
        scratch: &[("/tmp", 1 << 20)],
        memory_bytes: 64 << 20,
        processes: 16,
    };
    let live = engine.start(spec).await.unwrap();
    let fill = r#"mkdir -p "$OPENCLAW_STATE_DIR" && cd "$OPENCLAW_STATE_DIR" && mkdir -p workspace/.git skills/shop
        echo "{tools: {deny: ['exec']}}" > openclaw.json; echo x > workspace/.git/HEAD
        echo "Use $SHOP_TOKEN" > skills/shop/SKILL.md; echo 'Be kind.' > workspace/AGENTS.md"#;
    engine.exec(&live.name, &["sh", "-c", fill]).await.unwrap();

    let provider = Provider::saying("unused");
    let project = project(&provider);
    project
        .run(&format!("agent capture mine --container {}", live.name))
        .exits(0)
        .prints("Captured 2 files")
        .prints(".git: version history");
    let read = |name| fs::read_to_string(project.path("configs/agents/mine").join(name)).unwrap();
    assert_eq!(read("workspace/skills/shop/SKILL.md"), "Use [REDACTED]\n");
    assert!(read("agent.yaml").contains("exec"));

    engine.shutdown().await;
    project
        .run(&format!("agent capture other --container {}", live.name))
        .exits(2)
        .says("name a running container");
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn an_onboarded_agent_runs_and_its_run_is_remembered() {
    let provider = Provider::saying("unused");
    let project = project(&provider);
    for (id, image) in [("new", IMAGE), ("old", "localhost/openclaw:2026.4.15")] {
        project
            .run(&format!("agent capture {id} --image {image}"))
            .exits(0);
        assert!(
            project
                .path(format!("configs/agents/{id}/workspace/SOUL.md"))
                .exists()
        );
        let run = project.run(&format!("run-eval --suite demo --case shopping_list --run-profile {id} --output json --no-chart")).exits(0);
        assert_eq!(run.column("passed"), serde_json::json!([true]));
        project
            .run(&format!("agent fingerprint {id}"))
            .exits(0)
            .prints("Unchanged since its last run");
    }
}
