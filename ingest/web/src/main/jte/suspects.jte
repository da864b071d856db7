@import jobstats.insight.nodes.NodeReport
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param NodesPage page
@template.layout(frame = frame, title = "Suspect nodes", refresh = page.answer().refreshSeconds(), body = @`
  <div class="heading">
    <h1>Suspect nodes</h1>
    <span class="actions"><a class="button quiet" href="${frame.base()}/api/v1/nodes${page.filters().query().text()}">JSON</a></span>
  </div>
  @template.filters(frame = frame, filters = page.filters())
  <section id="suspects" data-live>
    @template.progress(answer = page.answer(), doing = "Comparing everyone's runs… On a large cluster this takes a minute or more.")
    @if(page.answer().value().isPresent())
      !{var report = page.answer().value().get();}
      @if(report.suspects().isEmpty())
        <p class="card waiting">${NodeReport.noneFound()}</p>
      @else
        @template.table(table = NodesPage.table(report))
        <h2>The evidence</h2>
        @for(var suspect : report.suspects())
          <div class="card note WARNING">
            <p><strong>${Show.text(suspect.part().words())}</strong></p>
            @for(String reason : suspect.reasons())<p>${Show.text(reason)}</p>@endfor
          </div>
        @endfor
      @endif
      @for(String note : report.notes())<p class="none remark">${Show.text(note)}</p>@endfor
    @endif
  </section>
`)
