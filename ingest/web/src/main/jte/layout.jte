@import gg.jte.Content
@import jobstats.web.http.Frame
@import jobstats.web.identity.Caller
@param Frame frame
@param String title
@param boolean plots = false
@param long refresh = 0L
@param Content body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · Jobstats</title>
  <link rel="icon" href="${frame.base()}/assets/icon.svg">
  @if(plots)
    <link rel="stylesheet" href="${frame.base()}/assets/uPlot.min.css">
    <script defer src="${frame.base()}/assets/uPlot.iife.min.js"></script>
    <script type="module" src="${frame.base()}/assets/plots.js"></script>
  @endif
  <link rel="stylesheet" href="${frame.base()}/assets/explorer.css">
  <link rel="stylesheet" href="${frame.base()}/assets/list.css">
  <link rel="stylesheet" href="${frame.base()}/assets/job.css">
  <link rel="stylesheet" href="${frame.base()}/assets/usage.css">
  <script type="module" src="${frame.base()}/assets/live.js"></script>
  <script type="module" src="${frame.base()}/assets/controls.js"></script>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header>
  <a class="brand" href="${frame.base()}/jobs"><img src="${frame.base()}/assets/icon.svg" alt="" width="22" height="22">Jobstats</a>
  @if(frame.caller().isPresent())
    <nav aria-label="Sections">
      <a href="${frame.base()}/jobs" aria-current="${frame.current("/jobs")}">Jobs</a>
      <a href="${frame.base()}/top" aria-current="${frame.current("/top")}">Now</a>
      <a href="${frame.base()}/usage" aria-current="${frame.current("/usage")}">Usage</a>
      <a href="${frame.base()}/workflows" aria-current="${frame.current("/workflows")}">Workflows</a>
      @if(frame.isManager())
        <a href="${frame.base()}/nodes" aria-current="${frame.current("/nodes")}">Nodes</a>
      @endif
      <a href="${frame.base()}/gpus" aria-current="${frame.current("/gpus")}">GPUs</a>
      @if(frame.uploads())
        <a href="${frame.base()}/bundles" aria-current="${frame.current("/bundles")}">Bundles</a>
      @endif
      <a href="${frame.base()}/keys" aria-current="${frame.current("/keys")}">Keys</a>
    </nav>
    <form class="find" method="get" action="${frame.base()}/jobs" role="search">
      <input name="id" placeholder="Job id" aria-label="Go to a job by its id" required pattern="\s*[0-9]+([_+][0-9]+)?\s*">
    </form>
    <form class="who" method="post" action="${frame.base()}/sign-out">
      <span>${frame.caller().get().viewer().user().name()}</span>
      <input type="hidden" name="token" value="${frame.formToken()}">
      @if(frame.caller().get().proof() == Caller.Proof.SESSION)
        <button class="quiet">Sign out</button>
      @endif
    </form>
  @endif
</header>
<p id="connection" class="card note CRITICAL" role="alert" hidden></p>
<main id="main" data-refresh="${refresh}">
  ${body}
</main>
</body>
</html>
