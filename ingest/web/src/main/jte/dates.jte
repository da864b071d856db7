@import jobstats.web.page.Filters
@param Filters filters
<label>From <input type="date" name="from" value="${filters.from().toString()}"></label>
<label>To <input type="date" name="to" value="${filters.to().toString()}"></label>
