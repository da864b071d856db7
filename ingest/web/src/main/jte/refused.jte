@import jobstats.web.http.Frame
@import jobstats.web.page.RefusedSearch
@param Frame frame
@param RefusedSearch page
@template.layout(frame = frame, title = page.problem().title(), body = @`
  <h1>${page.problem().title()}</h1>
  <p class="card note CRITICAL" role="alert">${page.problem().sentence()}</p>
  @if(page.problem().status() == 403)
    @for(String sentence : page.filters().unknown().sentences(false))<p class="card note WARNING" data-unknown>${sentence}</p>@endfor
  @endif
  @template.filters(frame = frame, filters = page.filters(), open = true)
`)
