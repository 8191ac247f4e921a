"""The editors' console and the portal's API: `verifier serve`.

A feature joins by adding files. Every module of `pages/` is imported, and these names in it are
picked up, each optional:

- `router`, an `APIRouter` of HTML pages, and `api`, one that is mounted under `/api`. GET needs the
  reader's right, and any other method the module's `RIGHT` or else the editor's. A parameter
  `user: Editor` (see `rights`) asks for more, or tells who is acting. Forms need no token: `guard`
  refuses cross-site requests. One that comes twice must act once, and answer with `already(...)`.
- `NAVIGATION`, a list of `NavEntry`.
- `collectors(services)`, which returns Prometheus collectors for `/metrics`.
- `story_section(services, story)`, which returns `fragment(...)` or None for a story's page.

A handler is a plain `def`, so it runs in a thread. It takes `services: Served`, reads through
`services.store.reading()`, and borrows the models with `services.ingest()`, never while it
holds a session. It answers with `render(...)` or, after a form, `redirect(...)`. A `VerifierError`
becomes an error page or JSON with status 400; an `UnknownItemError`, 404.

Templates live in `templates/`, extend `base.html`, and import macros from `parts.html`. Their
`head` block links any stylesheet or script of their own from `static/`; inline scripts and
`<style>` elements are blocked. `static/console.css` lists the components, and `filters` what
templates can call. Fetch items with `services.live_items`, so that no hidden one is shown.
"""
