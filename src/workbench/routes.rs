//! What the page may ask for. These routes are private to it, and change with it.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::{Deserialize, Serialize};

use super::edits::Edit;
use super::folder::Stored;
use super::outline::{Cover, Outline};
use super::questions::{Asker, Question};
use super::refusal::Result;
use super::runs::Ticket;
use super::view::{Lens, View};
use super::{Workbench, assets, guard};
use crate::design::samples::SAMPLES;
use crate::{Design, Format, Progress, Style};

/// Room for a design and its baseline, with the escapes of JSON.
const LARGEST_REQUEST: usize = 5 * Design::MAX_BYTES;

type Bench = State<Arc<Workbench>>;

pub(super) fn router(workbench: Arc<Workbench>) -> Router {
    Router::new()
        .route("/api/designs", get(list))
        .route("/api/design", get(read))
        .route("/api/save", post(save))
        .route("/api/outline", post(outline))
        .route("/api/edit", post(edit))
        .route("/api/table", post(table))
        .route("/api/download", post(download))
        .route("/api/progress", get(progress))
        .with_state(workbench)
        .merge(assets::router())
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn(guard::admit))
}

impl Workbench {
    async fn read<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<Json<T>> {
        let own = self.clone();
        self.reading.perform(Progress::default(), move || work(&own).map(Json)).await
    }

    async fn solve<T: Send + 'static>(
        self: Arc<Self>,
        ticket: Ticket,
        work: impl FnOnce(Asker) -> Result<T> + Send + 'static,
    ) -> Result<Json<T>> {
        let own = self.clone();
        let run = move |progress| {
            let mut options = own.limits.options();
            options.progress = progress;
            // In a pool that runs shared, a short one would wait for the whole of a long one.
            own.limits.pool()?.install(|| work(Asker { recent: &own.recent, options }).map(Json))
        };
        self.solving.perform_latest(ticket, run).await
    }
}

#[derive(Serialize)]
struct Shelf {
    folder: String,
    designs: Vec<Listed>,
    samples: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    name: String,
    #[serde(flatten)]
    cover: Cover,
    /// A sample comes with its text, as it has no file to be read from.
    text: Option<&'static str>,
}

async fn list(State(bench): Bench) -> Result<Json<Shelf>> {
    let list = |Workbench { folder, .. }: &Workbench| {
        let design = |name: String| {
            let text = match folder.read(&name) {
                Ok(stored) => stored.text,
                Err(refusal) if refusal.status == StatusCode::FORBIDDEN => return None,
                // One that can't be read is listed, so that opening it says why.
                Err(_) => String::new(),
            };
            Some(Listed { cover: Cover::of(&text), name, text: None })
        };
        let sample = |&(name, text): &(&str, &'static str)| Listed {
            name: name.to_owned(),
            cover: Cover::of(text),
            text: Some(text),
        };
        Ok(Shelf {
            folder: folder.label(),
            designs: folder.names().into_iter().filter_map(design).collect(),
            samples: SAMPLES.iter().map(sample).collect(),
        })
    };
    bench.read(list).await
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

async fn read(State(bench): Bench, Query(Named { name }): Query<Named>) -> Result<Json<Stored>> {
    bench.read(move |bench| bench.folder.read(&name)).await
}

#[derive(Deserialize)]
struct Saving {
    name: String,
    text: String,
    replaces: Option<String>,
}

async fn save(State(bench): Bench, Json(saving): Json<Saving>) -> Result<Json<String>> {
    let Saving { name, text, replaces } = saving;
    bench.read(move |bench| bench.folder.save(&name, &text, replaces.as_deref())).await
}

#[derive(Deserialize)]
struct Draft {
    name: String,
    text: String,
}

async fn outline(State(bench): Bench, Json(draft): Json<Draft>) -> Result<Json<Outline>> {
    bench.read(move |_| Ok(Outline::of(&draft.name, &draft.text))).await
}

#[derive(Deserialize)]
struct Editing {
    text: String,
    edit: Edit,
}

async fn edit(State(bench): Bench, Json(editing): Json<Editing>) -> Result<Json<String>> {
    bench.read(move |_| editing.edit.apply(&editing.text)).await
}

#[derive(Deserialize)]
struct Asking {
    ticket: Ticket,
    question: Question,
    /// The text of the design that was pinned.
    baseline: Option<String>,
    #[serde(default)]
    lens: Lens,
}

async fn table(State(bench): Bench, Json(asking): Json<Asking>) -> Result<Json<View>> {
    let Asking { ticket, question, baseline, lens } = asking;
    let show = move |asker: Asker| {
        let table = asker.answer(&question)?;
        let baseline = baseline.map(|text| asker.baseline(&text, table.name()));
        View::new(&table, baseline, &lens)
    };
    bench.solve(ticket, show).await
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Csv,
    Svg,
}

#[derive(Deserialize)]
struct Download {
    ending: Ending,
}

async fn download(
    State(bench): Bench,
    Query(Download { ending }): Query<Download>,
    Json(Asking { ticket, question, lens, .. }): Json<Asking>,
) -> Result<Json<String>> {
    let write = move |asker: Asker| {
        let table = asker.answer(&question)?;
        Ok(match ending {
            Ending::Csv => {
                table.render(Format::Csv, &Style { fractions: lens.fractions(), width: None })
            }
            Ending::Svg => lens.charted(&table, &lens.filters(&table)).chart()?,
        })
    };
    bench.solve(ticket, write).await
}

async fn progress(State(bench): Bench, Query(lane): Query<Named>) -> Json<Option<f64>> {
    Json(bench.solving.progress(&lane.name))
}
