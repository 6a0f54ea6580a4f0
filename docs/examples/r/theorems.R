# The R side of `theorems check CONTRACT --command 'Rscript yours.R'`, in version 1 of the protocol.
# Source this file, and end your script with serve(your_function). It needs jsonlite.
#
# The function's argument names say what it takes; others, and `...`, keep their defaults.
# `statistic` is a function of a vector, or of a vector and indices as the package boot wants it.
# `learner(X, y)` fits a model and returns a function that predicts at the rows of a matrix or frame.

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
  array_of <- function(items) paste0("[", paste(items, collapse = ","), "]")

  # as.numeric alone would give a factor's codes, where its labels are meant.
  numeric_labels <- function(x) {
    if (!is.factor(x) && !is.character(x)) return(x)
    tryCatch(as.numeric(as.character(x)), warning = function(w) stop("labels must be numbers"))
  }
  # toJSON is too slow for thousands of callbacks.
  numbers <- function(x) {
    if (is.data.frame(x)) x <- do.call(cbind, lapply(x, numeric_labels))
    values <- as.numeric(numeric_labels(unlist(x)))
    text <- ifelse(is.finite(values), sprintf("%.17g", values), "null")
    if (NCOL(x) > 1) text <- apply(matrix(text, ncol = ncol(x)), 1, array_of)
    array_of(text)
  }
  # The numbers in a result, with the names that say what they are, and without its class.
  plain <- function(value) {
    if (isS4(value)) value <- attributes(value)
    if (is.environment(value)) value <- Filter(Negate(is.environment), as.list(value))
    if (is.factor(value)) value <- tryCatch(numeric_labels(value), error = function(e) NULL)
    if (is.list(value)) return(Filter(Negate(is.null), lapply(unclass(value), plain)))
    if (!is.numeric(value) && !is.logical(value)) return(NULL)
    value <- drop(unclass(value))
    if (is.matrix(value)) return(unname(value))
    # quantile() adds names such as "2.5%", which say nothing, to those that were given.
    labels <- sub("[.]?[0-9.]+%$", "", names(value))
    is_word <- grepl("^[[:alpha:]]", labels)
    if (!any(is_word) || anyDuplicated(labels[is_word])) return(as.vector(value))
    setNames(as.list(value), ifelse(is_word, labels, seq_along(labels)))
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
    statistic = function(data, indices = TRUE, ...) {
      callback("statistic", paste('"data":', numbers(unlist(data)[indices])))
    },
    learner = function(X, y, ...) {
      model <- callback("fit", sprintf('"X": %s, "y": %s', numbers(X), numbers(y)))
      function(X, ...) {
        labels <- callback("predict", sprintf('"model": %d, "X": %s', model, numbers(X)))
        if (is.factor(y)) factor(labels, levels(y)) else labels
      }
    }
  )
  hello <- receive()
  parameters <- formals(implementation)
  required <- vapply(parameters, identical, TRUE, quote(expr = ))
  takes <- setdiff(names(parameters)[required | names(parameters) %in% hello$offered], "...")
  call <- exchange(json(list(protocol = 1, echo = hello$echo, arguments = takes, first_index = 1)))
  repeat {
    arguments <- c(lapply(call$arguments, simplified), callbacks)
    if (!is.null(arguments$seed)) set.seed(arguments$seed)
    arguments <- arguments[names(arguments) %in% takes]
    reply <- tryCatch(
      json(list(id = call$id, result = plain(do.call(implementation, arguments)))),
      error = function(error) json(list(id = call$id, error = conditionMessage(error)))
    )
    call <- exchange(reply)
  }
}
