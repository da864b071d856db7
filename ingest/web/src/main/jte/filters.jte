@import jobstats.web.http.Frame
@import jobstats.web.page.Filters
@import jobstats.web.page.Show
@param Frame frame
@param Filters filters
!{var query = filters.query();}
<form class="filters" method="get" action="${frame.base()}${frame.path()}" role="search">
  @template.dates(filters = filters)
  <label>State
    <select name="state">
      <option value="">Any</option>
      @for(var state : Filters.STATES)
        <option value="${state.name()}" selected="${state.name().equalsIgnoreCase(query.get("state"))}">${Show.state(state)}</option>
      @endfor
    </select>
  </label>
  <label>Name has <input name="name" value="${query.get("name")}"></label>
  @template.scope(frame = frame, filters = filters)
  <label>Attempts
    <select name="attempts">
      <option value="">The last</option>
      <option value="all" selected="${!query.get("attempts").isEmpty()}">All</option>
    </select>
  </label>
  <button>Filter</button>
</form>
