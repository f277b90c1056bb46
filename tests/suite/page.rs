//! The HTML report, in Chromium.

use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};

use crate::audit::with_probes;
use crate::support::{Process, client, free_ports, probe_file, tool};

struct Browser {
    session: String,
    _driver: Process,
}

fn call(method: Method, url: &str, body: Value) -> Option<Value> {
    let response = client("").build().unwrap().request(method, url).json(&body).send().ok()?;
    Some(response.error_for_status().ok()?.json::<Value>().ok()?["value"].take())
}

impl Browser {
    fn start() -> Option<Self> {
        let (chromium, [port]) = (tool("chromium")?, free_ports());
        let mut driver =
            Process::start(Command::new(tool("chromedriver")?).arg(format!("--port={port}")));
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-first-run",
            // Chromium looks up Google's hosts at every start, whatever the flags above say.
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        if rustix::process::geteuid().is_root() {
            args.push("--no-sandbox");
        }
        let capabilities = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"binary": chromium, "args": args}}}});
        let url = format!("http://127.0.0.1:{port}/session");
        let session =
            driver.wait_for("a browser", |_| call(Method::POST, &url, capabilities.clone()));
        Some(Self {
            session: format!("{url}/{}", session["sessionId"].as_str().unwrap()),
            _driver: driver,
        })
    }

    fn post(&self, path: &str, body: Value) -> Value {
        call(Method::POST, &format!("{}/{path}", self.session), body).unwrap()
    }

    fn click(&self, xpath: &str) {
        let element = self.post("element", json!({"using": "xpath", "value": xpath}));
        self.post(
            &format!(
                "element/{}/click",
                element.as_object().unwrap().values().next().unwrap().as_str().unwrap()
            ),
            json!({}),
        );
    }

    /// The text of the visible elements that a selector matches.
    fn visible(&self, selector: &str) -> Value {
        let script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)";
        self.post("execute/sync", json!({"script": script, "args": [selector]}))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        call(Method::DELETE, &self.session, json!({}));
    }
}

#[test]
fn the_page_shows_the_plan_filters_it_and_keeps_names_as_text() {
    let Some(browser) = Browser::start() else { return };
    let server = with_probes(&[
        ("mail", "a", "1.35 deprecated, 1.36 removed"),
        ("</style><img src=x>", "<i>b", "1.35 removed"),
        ("mail", "c", "1.35 deprecated"),
    ]);
    let page = server
        .audit(&["--policy", probe_file(), "--target", "1.36", "--format", "html"])
        .exits(1)
        .stdout;
    browser
        .post("url", json!({"url": format!("file://{}", server.folder.write("plan.html", page))}));
    let objects = || browser.visible(".finding p:first-child b");

    assert_eq!(
        browser.visible(".timeline li"),
        json!(["1.34\nnow", "1.35\nblocked\n1 blocker", "1.36\nblocked\n1 blocker"])
    );
    assert_eq!(browser.visible("td"), json!(["1 error", "2 errors"]));
    assert_eq!(
        objects(),
        json!(["Probe </style><img src=x>/<i>b", "Probe mail/c", "Probe mail/a"])
    );
    assert_eq!(browser.visible("img, i, script, link, [src]"), json!([]));
    browser.click("//select[@name='Namespace']/option[.='mail']");
    assert_eq!(objects(), json!(["Probe mail/c", "Probe mail/a"]));
    browser.click("//select[@name='Level']/option[.='error']");
    assert_eq!(objects(), json!(["Probe mail/a"]));
    browser.click("//button");
    assert_eq!(objects().as_array().unwrap().len(), 3);
    browser.click("//select[@name='Release']/option[.='1.36']");
    assert_eq!(
        browser.visible("section > h2"),
        json!(["Before upgrading from 1.35 to 1.36: 1 blocker"])
    );
}

#[test]
fn a_blocker_is_on_the_first_screen_of_a_long_plan_and_details_are_folded() {
    let Some(browser) = Browser::start() else { return };
    let server = crate::tasks::cluster("a", 5000);
    let page = server.audit(&["--target=1.37", "--format=html"]).exits(1).stdout;
    browser
        .post("url", json!({"url": format!("file://{}", server.folder.write("plan.html", page))}));
    for width in [1280, 500] {
        browser.post("window/rect", json!({"width": width, "height": 720}));
        let script = "return [document.querySelector('.blockers li').getBoundingClientRect().bottom < innerHeight, document.documentElement.scrollWidth <= innerWidth]";
        assert_eq!(
            browser.post("execute/sync", json!({"script": script, "args": []})),
            json!([true, true])
        );
    }
    assert_eq!(browser.visible(".finding"), json!([]));
    browser.click("//details[contains(@class, 'task error')]/summary");
    assert_eq!(browser.visible(".finding").as_array().unwrap().len(), 5);
}
