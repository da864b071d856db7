@import java.util.OptionalDouble
@import jobstats.core.text.Figures
@import jobstats.insight.table.Mark
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param BundlesPage page
@template.layout(frame = frame, title = "Bundles", body = @`
  <h1>My energy bundles</h1>
  @if(page.problem().isPresent())
    <p class="card note CRITICAL" role="alert">${page.problem().get().sentence()}</p>
  @endif
  <form class="card upload" method="post" action="${frame.base()}/bundles" enctype="multipart/form-data">
    <input type="hidden" name="token" value="${frame.formToken()}">
    <label>A tar.gz from <code>jobstats bundle</code> or EnergyScopium, or an estat or eprofile file
      <input type="file" name="bundle" required>
    </label>
    <button>Upload</button>
    <p class="none">Up to ${page.limits().largest() >> 20} MB each. You use ${Show.size(OptionalDouble.of(page.used()))} of ${page.limits().quota() >> 20} MB. Only you see what you upload.</p>
  </form>
  @if(!page.uploads().isEmpty())
    <div class="card scroll" tabindex="0" role="region" aria-label="Bundles">
      <table class="stacked">
        <thead><tr><th>File</th><th>Job</th><th>Started</th><th class="n">Run time</th><th class="n">Energy</th><th class="n">Before PUE</th><th>Label</th><th class="n">Actions</th></tr></thead>
        <tbody>
        @for(var upload : page.uploads())
          <tr>
            <th scope="row" class="name">
              <input type="checkbox" form="compare" name="id" value="${upload.id()}" aria-label="Compare ${upload.fileName()}">
              <a href="${frame.base()}/bundles/view?id=${upload.id()}">${Show.text(upload.fileName())}</a>
            </th>
            <td data-label="Job">${Show.text(upload.jobId())}</td>
            @template.bundle.started(time = upload.started())
            <td data-label="Run time" class="n">${Figures.duration(Math.round(upload.seconds()))}</td>
            <td data-label="Energy" class="n">${upload.basis().energy(upload.kwh())}</td>
            <td data-label="Before PUE" class="n">${upload.basis().joules(upload.joules())}</td>
            <td data-label="Label">@template.label(rating = upload.efficiency())</td>
            <td class="n">
              <form method="post" action="${frame.base()}/bundles/${upload.id()}/delete" data-confirm="Delete ${upload.fileName()}?">
                <input type="hidden" name="token" value="${frame.formToken()}">
                <button class="quiet" aria-label="Delete ${upload.fileName()}">Delete</button>
              </form>
            </td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    @if(page.uploads().stream().anyMatch(upload -> upload.basis().mark() != Mark.NONE))<p class="none">${Mark.PAGE_LEGEND}</p>@endif
    <form id="compare" method="get" action="${frame.base()}/bundles/view"><button>Compare the ticked ones</button></form>
  @endif
`)
