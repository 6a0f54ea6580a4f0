# The R side of `theorems check CONTRACT --command 'Rscript yours.R'`, in version 1 of the protocol.
# Source this file, and end your script with serve(your_function). It needs jsonlite.
#
# The function's argument names say what it takes. `statistic` is a function of a vector.
# `learner(X, y)` fits a model and returns a function that predicts at the rows of a matrix.

serve <- function(implementation) {
  input <- file("stdin", "r")
  on.exit(close(input))
  # Standard output belongs to the protocol, so whatever else is printed goes to standard error.
  sink(stderr())

  exchange <- function(line) {
    sink()
    cat(line, "\n", sep = "")
    flush(stdout())
    sink(stderr())
    receive()
  }
  receive <- function() {
    line <- readLines(input, n = 1)
    if (length(line) == 0) quit(save = "no")
    jsonlite::parse_json(line)
  }
  json <- function(value) jsonlite::toJSON(value, digits = NA, auto_unbox = TRUE, na = "null")
  # toJSON is too slow for thousands of callbacks.
  numbers <- function(x) {
    text <- ifelse(is.finite(x), sprintf("%.17g", as.numeric(x)), "null")
    paste0("[", paste(text, collapse = ","), "]")
  }
  simplified <- function(value) {
    if (!is.list(value)) return(if (is.null(value)) NaN else value)
    parts <- lapply(value, simplified)
    if (length(value) && is.list(value[[1]])) do.call(rbind, parts) else unlist(parts)
  }
  callback <- function(name, fields) {
    reply <- exchange(sprintf('{"callback": "%s", %s}', name, fields))
    if (!is.null(reply$error)) stop(reply$error)
    simplified(reply$value)
  }

  callbacks <- list(
    statistic = function(data) callback("statistic", paste('"data":', numbers(data))),
    learner = function(X, y) {
      model <- callback("fit", sprintf('"X": %s, "y": %s', numbers(X), numbers(y)))
      function(X) callback("predict", sprintf('"model": %d, "X": %s', model, numbers(X)))
    }
  )
  takes <- names(formals(implementation))
  greeting <- list(protocol = 1, echo = receive()$echo, arguments = takes, first_index = 1)
  call <- exchange(json(greeting))
  repeat {
    arguments <- c(lapply(call$arguments, simplified), callbacks)
    if (!is.null(arguments$seed)) set.seed(arguments$seed)
    reply <- tryCatch(
      list(id = call$id, result = do.call(implementation, arguments[names(arguments) %in% takes])),
      error = function(error) list(id = call$id, error = conditionMessage(error))
    )
    call <- exchange(json(reply))
  }
}
