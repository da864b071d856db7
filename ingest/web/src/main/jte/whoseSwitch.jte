@import jobstats.web.http.Frame
@import jobstats.web.http.Query
@param Frame frame
@param Query query
@param String everyone
@param boolean own
@param boolean all
@if(!everyone.isEmpty())
  <nav class="actions whose" aria-label="Whose jobs">
    <a href="${frame.base()}${frame.path()}${query.with("account", "").with("user", frame.caller().orElseThrow().viewer().user().name()).text()}" aria-current="${own ? "true" : "false"}">Mine</a>
    <a href="${frame.base()}${frame.path()}${query.with("account", "").with("user", "*").text()}" aria-current="${all ? "true" : "false"}">${everyone}</a>
  </nav>
@endif
