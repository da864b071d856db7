@import jobstats.web.http.Frame
@import jobstats.web.page.RefusedSearch
@param Frame frame
@param RefusedSearch page
@template.layout(frame = frame, title = page.title(frame.path()), body = @`
  @if(page.scope().isPresent())
    @template.whose(frame = frame, scope = page.scope().get(), query = page.filters().query(), noun = RefusedSearch.noun(frame.path()))
  @else
    <h1>${page.title(frame.path())}</h1>
  @endif
  <p class="card note CRITICAL" role="alert">${page.problem().sentence()}</p>
  @if(page.problem().status() == 403)
    @for(String sentence : page.filters().unknown().sentences(false))<p class="card note WARNING" data-unknown>${sentence}</p>@endfor
  @endif
  @template.filters(frame = frame, filters = page.filters(), open = true)
`)
