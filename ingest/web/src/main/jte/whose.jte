@import jobstats.web.http.Frame
@import jobstats.web.http.Query
@import jobstats.web.page.PageScope
@param Frame frame
@param PageScope scope
@param Query query
@param String noun
!{var all = !scope.own() && scope.search().isOfEveryone() && query.get("account").isEmpty();}
<div class="heading">
  <h1>${scope.title(noun)}</h1>
  @if(!scope.everyone().isEmpty())
    <nav class="actions whose" aria-label="Whose jobs">
      <a href="${frame.base()}${frame.path()}${query.with("account", "").with("user", frame.caller().orElseThrow().viewer().user().name()).text()}" aria-current="${scope.own() ? "true" : "false"}">Mine</a>
      <a href="${frame.base()}${frame.path()}${query.with("account", "").with("user", "*").text()}" aria-current="${all ? "true" : "false"}">${scope.everyone()}</a>
    </nav>
  @endif
</div>
