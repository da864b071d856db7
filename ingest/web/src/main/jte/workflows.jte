@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param WorkflowsPage page
@template.layout(frame = frame, title = page.scope().title("workflows"), refresh = page.answer().refreshSeconds(), body = @`
  <div class="heading">
    <h1>${page.scope().title("workflows")}</h1>
    <span class="actions"><a class="button quiet" href="${frame.base()}${page.api("")}">JSON</a></span>
  </div>
  @template.filters(frame = frame, filters = page.filters(), found = page.hasTasks())
  <section id="workflows" data-live>
    @if(!page.isExplainedByForm())
      @template.progress(answer = page.answer(), doing = "Reading the tasks…")
    @endif
    @if(page.answer().value().isPresent())
      !{var shown = page.answer().value().get();}
      @if(shown.tasks() == 0)
        <p class="card waiting">None of these jobs is a task of Nextflow, Snakemake, submitit or Dask. Try a longer time, or fewer filters.</p>
      @else
        <dl class="tiles">
          @template.tile(label = "Processes and rules", value = Show.count(shown.tasks()), detail = shown.tasks() > WorkflowsPage.MOST_ROWS ? "the first " + WorkflowsPage.MOST_ROWS + " are shown" : "the largest saving first")
          @template.tile(label = "GB-hours to save", value = shown.savedGbHours().forPage(), detail = "over these runs")
          @template.tile(label = "Core-hours to save", value = shown.savedCoreHours().forPage(), detail = "over these runs")
        </dl>
        @template.table(table = shown.table())
        <p class="none remark">Memory, limit and cores are what most of the tasks had. A dash in place of advice means no change.</p>
        @if(!shown.remarks().isEmpty())
          <h2>Remarks</h2>
          <ul class="card points">
            @for(var remark : shown.remarks().entrySet())
              !{var names = remark.getValue();}
              <li><b>${Show.text(names.getFirst())}</b>@if(names.size() > 1) and ${names.size() - 1} more@endif: @template.sentence(text = remark.getKey())</li>
            @endfor
          </ul>
        @endif
        @for(var file : shown.files().entrySet())
          <div class="heading file">
            <h2>${file.getKey().title}</h2>
            <span class="actions"><a class="button" href="${frame.base()}${page.api(file.getKey().key())}">Download ${file.getKey().fileName}</a></span>
          </div>
          <div class="card lines paste"><pre tabindex="0">${file.getValue().stripTrailing()}</pre><button class="quiet" data-copy>Copy</button></div>
        @endfor
        @for(var file : shown.mixed())
          <p class="card note INFO">These tasks are of several users. Choose one user to get their ${file.title}.</p>
        @endfor
        @for(var recipe : shown.recipes())
          <h2>${Show.text(recipe.getKey())}</h2>
          <div class="card lines">
            <p>${recipe.getValue().where()}</p>
            @if(!recipe.getValue().lines().isEmpty())<div class="paste"><pre>${String.join("\n", recipe.getValue().lines())}</pre><button class="quiet" data-copy>Copy</button></div>@endif
          </div>
        @endfor
      @endif
    @endif
  </section>
`)
