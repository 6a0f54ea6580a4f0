(* The kernel's terms as data, their values, and substitution. *)

From Coq Require Import Lia Lra FunctionalExtensionality.
From Coq Require Export List Bool QArith Qreals.
From LearningTheorems Require Export Functions.
Export ListNotations.
#[global] Open Scope R_scope.

Inductive operation :=
| Add | Mul | Div | Inv | Pow | Step | Abs | Whole | Sqrt | Exp | Log
| Delta | Min | Max | Factorial | Binomial | Digit.

(* A symbol is an array of no indices. *)
Inductive head :=
| Number (value : Q) | Real (name : positive) | Integer (name : positive) | Op (f : operation).

Inductive binder := Sigma | Pi.

(* [Bound n] is the index of the binder that lies n binders further out. *)
Inductive term :=
| Bound (n : nat)
| App (f : head) (args : list term)
| Big (kind : binder) (body lower upper : term).

Lemma term_induction (P : term -> Prop) :
  (forall n, P (Bound n)) ->
  (forall f args, (forall a, In a args -> P a) -> P (App f args)) ->
  (forall kind body lower upper, P body -> P lower -> P upper -> P (Big kind body lower upper)) ->
  forall t, P t.
Proof.
  intros bound app big. fix IH 1. intros [n|f args|kind body lower upper].
  - apply bound.
  - apply app. induction args as [|first rest IHrest]; intros a; [intros []|].
    intros [<-|?]; [apply IH|now apply IHrest].
  - apply big; apply IH.
Qed.

Definition number (q : Q) := App (Number q) [].
Definition int (k : Z) := number (k # 1).
Definition unary f a := App (Op f) [a].
Definition binary f a b := App (Op f) [a; b].
Definition add := binary Add.
Definition mul := binary Mul.
Definition neg := mul (int (-1)).
Definition sub a b := add a (neg b).

(* Values *)

Record valuation := {
  real_of : positive -> list R -> R;
  integer_of : positive -> list R -> Z
}.

Definition indices := nat -> R.
Definition push {A} (x : A) (rest : nat -> A) n := match n with O => x | S m => rest m end.
Definition listed (values : list R) : indices := fun n => nth n values 0.

Definition rational (q : Q) : R := match q with k # 1 => k | k # d => k / Zpos d end.

Definition meaning (v : valuation) (f : head) (args : list R) : R :=
  match f with
  | Number q => rational q
  | Real name => real_of v name args
  | Integer name => integer_of v name args
  | Op f =>
    match f, args with
    | Add, [a; b] => a + b | Mul, [a; b] => a * b | Div, [a; b] => a / b | Inv, [a] => / a
    | Pow, [a; b] => power a b | Sqrt, [a] => sqrt a | Exp, [a] => exp a | Log, [a] => ln a
    | Step, [a] => step a | Abs, [a] => Rabs a | Whole, [a] => whole a
    | Delta, [a; b] => delta a b | Min, [a; b] => Rmin a b | Max, [a; b] => Rmax a b
    | Factorial, [a] => factorial a | Binomial, [a; b] => binomial a b
    | Digit, [a; b; c] => digit a b c
    | _, _ => 0
    end
  end.

Definition big kind := match kind with Sigma => Sum | Pi => Product end.

Fixpoint eval v (s : indices) t : R :=
  match t with
  | Bound n => s n
  | App f args => meaning v f (map (eval v s) args)
  | Big kind body lower upper =>
    big kind (fun i => eval v (push (IZR i) s) body) (eval v s lower) (eval v s upper)
  end.

Lemma rational_Q2R q : rational q = Q2R q.
Proof. destruct q as [k []]; unfold Q2R; simpl; lra. Qed.

Lemma big_same kind f g a b : (forall i, f i = g i) -> big kind f a b = big kind g a b.
Proof. destruct kind; apply over_same. Qed.

(* Takes apart every match in the goal, on data that is still unknown. *)
Ltac shapes :=
  repeat match goal with |- context [match ?x with _ => _ end] => is_var x; destruct x end.

(* An order on terms. Nothing rests on it but that equals are equal. *)

Definition place f : positive :=
  match f with
  | Add => 1 | Mul => 2 | Div => 3 | Inv => 4 | Pow => 5 | Step => 6 | Abs => 7 | Whole => 8
  | Sqrt => 9 | Exp => 10 | Log => 11 | Delta => 12 | Min => 13 | Max => 14
  | Factorial => 15 | Binomial => 16 | Digit => 17
  end.

Notation "first 'or_else' second" := (match first with Eq => second | Lt => Lt | Gt => Gt end)
  (at level 80, right associativity, only parsing).

Definition compare_heads f g :=
  match f, g with
  | Number (k # d), Number (m # e) => Z.compare k m or_else Pos.compare d e
  | Real x, Real y | Integer x, Integer y => Pos.compare x y
  | Op f, Op g => Pos.compare (place f) (place g)
  | Number _, _ => Lt | _, Number _ => Gt
  | Real _, _ => Lt | _, Real _ => Gt
  | Integer _, _ => Lt | _, Integer _ => Gt
  end.

Fixpoint compare t u :=
  match t, u with
  | Bound n, Bound m => Nat.compare n m
  | App f args, App g others =>
    compare_heads f g or_else
    (fix lists args others :=
       match args, others with
       | [], [] => Eq | [], _ => Lt | _, [] => Gt
       | a :: args, b :: others => compare a b or_else lists args others
       end) args others
  | Big kind a b c, Big kind' a' b' c' =>
    match kind, kind' with Sigma, Pi => Lt | Pi, Sigma => Gt | _, _ => Eq end
    or_else compare a a' or_else compare b b' or_else compare c c'
  | Bound _, _ => Lt | _, Bound _ => Gt
  | App _ _, _ => Lt | _, App _ _ => Gt
  end.

Lemma both_equal first second : (first or_else second) = Eq -> first = Eq /\ second = Eq.
Proof. now destruct first. Qed.

Lemma compare_heads_equal f g : compare_heads f g = Eq -> f = g.
Proof.
  destruct f as [[]| | |f], g as [[]| | |g]; try easy; simpl.
  - now intros [->%Z.compare_eq ->%Pos.compare_eq]%both_equal.
  - now intros ->%Pos.compare_eq.
  - now intros ->%Pos.compare_eq.
  - now destruct f, g.
Qed.

Lemma compare_equal t u : compare t u = Eq -> t = u.
Proof.
  revert u. induction t as [|f args IH|kind ? ? ? IHa IHb IHc] using term_induction;
    intros [m|g others|kind' a b c]; try easy; simpl.
  - now intros ->%Nat.compare_eq.
  - intros [->%compare_heads_equal lists]%both_equal. f_equal. revert others lists.
    induction args; intros []; try easy. intros [? ?]%both_equal. f_equal; auto with datatypes.
  - intros [? [->%IHa [->%IHb ->%IHc]%both_equal]%both_equal]%both_equal. now destruct kind, kind'.
Qed.

Definition same t u := match compare t u with Eq => true | _ => false end.

Lemma same_equal t u : same t u = true -> t = u.
Proof. unfold same. destruct (compare t u) eqn:?; try easy. intros. now apply compare_equal. Qed.

(* Bound indices *)

Fixpoint rename (r : nat -> nat) t :=
  match t with
  | Bound n => Bound (r n)
  | App f args => App f (map (rename r) args)
  | Big kind body lower upper =>
    Big kind (rename (push O (fun n => S (r n))) body) (rename r lower) (rename r upper)
  end.

Lemma eval_rename v t : forall s r, eval v s (rename r t) = eval v (fun n => s (r n)) t.
Proof.
  induction t as [|f args IH|? ? ? ? IH IHl IHu] using term_induction; intros; simpl; [easy| |].
  - f_equal. rewrite map_map. apply map_ext_in. auto.
  - rewrite IHl, IHu. apply big_same. intros. rewrite IH. f_equal. extensionality n. now destruct n.
Qed.

Lemma eval_lifted v s x t : eval v (push x s) (rename S t) = eval v s t.
Proof. now rewrite eval_rename. Qed.

Definition inward (terms : nat -> term) := push (Bound 0) (fun n => rename S (terms n)).

Fixpoint fill (terms : nat -> term) t :=
  match t with
  | Bound n => terms n
  | App f args => App f (map (fill terms) args)
  | Big kind body lower upper =>
    Big kind (fill (inward terms) body) (fill terms lower) (fill terms upper)
  end.

Lemma eval_inward v s x terms :
  (fun n => eval v (push x s) (inward terms n)) = push x (fun n => eval v s (terms n)).
Proof. extensionality n. destruct n; [easy|apply eval_lifted]. Qed.

Lemma eval_fill v t :
  forall s terms, eval v s (fill terms t) = eval v (fun n => eval v s (terms n)) t.
Proof.
  induction t as [|f args IH|? ? ? ? IH IHl IHu] using term_induction; intros; simpl; [easy| |].
  - f_equal. rewrite map_map. apply map_ext_in. auto.
  - rewrite IHl, IHu. apply big_same. intros. now rewrite IH, eval_inward.
Qed.

Lemma eval_pushed v s t : (fun n => eval v s (push t Bound n)) = push (eval v s t) s.
Proof. extensionality n. now destruct n. Qed.

(* Terms whose shape shows that they are integers *)

Fixpoint is_integer t :=
  match t with
  | Bound _ | App (Integer _) _ | App (Number (_ # 1)) _ => true
  | App (Op (Step | Delta | Whole | Factorial | Digit)) _ => true
  | App (Op (Add | Mul | Abs | Min | Max | Binomial)) args => forallb is_integer args
  | App (Op Pow) [base; App (Number (k # 1)) _] => is_integer base && (0 <=? k)%Z
  | App _ _ => false
  | Big _ body _ _ => is_integer body
  end.

Definition integral (s : indices) := forall n, integer (s n).

Lemma integer_IZR (k : Z) : integer k.
Proof. now exists k. Qed.

Lemma integral_push (i : Z) s : integral s -> integral (push (IZR i) s).
Proof. intros ? []; simpl; auto using integer_IZR. Qed.

(* Outside all binders there are no indices; any stray one is 0. *)
Definition outside : indices := fun _ => 0.

Lemma integral_outside : integral outside.
Proof. now exists 0%Z. Qed.

#[global] Hint Resolve integer_IZR integer_plus integer_times integral_push integral_outside : core.

Lemma is_integer_sound v t : forall s, integral s -> is_integer t = true -> integer (eval v s t).
Proof.
  induction t as [|f args IH|kind ? ? ? IH _ _] using term_induction; intros s indices.
  - now simpl.
  - assert (all : forallb is_integer args = true -> Forall integer (map (eval v s) args)).
    { rewrite forallb_forall, Forall_map, Forall_forall. auto. }
    destruct f as [[k []]| | |f]; try easy; try (intros; apply integer_IZR).
    destruct f; try easy; cbn [is_integer eval].
    3: { shapes; try easy. intros [base ?%Z.leb_le]%andb_prop. simpl.
         apply IH with (s := s) in base as [m ->]; auto with datatypes.
         now rewrite power_of_integers. }
    all: intros shape; try specialize (all shape); revert all.
    all: generalize (map (eval v s) args); intros values; unfold meaning; shapes; auto.
    all: rewrite ?Forall_cons_iff; intros all; unfold step, delta, whole, digit, Rmin, Rmax.
    all: try match goal with |- context [if ?test then _ else _] => destruct test end; intuition.
    + destruct H as [k ->]. now rewrite <- abs_IZR.
    + apply integer_over; auto.
    + destruct H as [k ->], H1 as [m ->]. apply integer_binomial.
  - intros. destruct kind; apply integer_over; auto.
Qed.

(* Replacing symbols by terms, and arrays by terms in their indices *)

(* The old variable is written with its indices, which only say how many there are. *)
Inductive replacements := Nothing | Put (old new : term) (rest : replacements).

Fixpoint replacement (r : replacements) (f : head) (rank : nat) : option term :=
  match r with
  | Nothing => None
  | Put (App g args) new rest =>
    match compare_heads f g or_else Nat.compare rank (length args) with
    | Eq => Some new
    | _ => replacement rest f rank
    end
  | Put _ _ rest => replacement rest f rank
  end.

Definition at_args args new := fill (fun n => nth n args (int 0)) new.
Definition as_integer t := if is_integer t then t else unary Whole t.

Fixpoint replace r t :=
  match t with
  | Bound _ => t
  | App f args =>
    let args := map (replace r) args in
    match f with
    | Real _ | Integer _ =>
      match replacement r f (length args), f with
      | Some new, Integer _ => as_integer (at_args args new)
      | Some new, _ => at_args args new
      | None, _ => App f args
      end
    | _ => App f args
    end
  | Big kind body lower upper => Big kind (replace r body) (replace r lower) (replace r upper)
  end.

Definition replaced r v := {|
  real_of name args :=
    match replacement r (Real name) (length args) with
    | Some new => eval v (listed args) new
    | None => real_of v name args
    end;
  integer_of name args :=
    match replacement r (Integer name) (length args) with
    | Some new => floor (eval v (listed args) new)
    | None => integer_of v name args
    end
|}.

Lemma eval_at_args v s args new :
  eval v s (at_args args new) = eval v (listed (map (eval v s) args)) new.
Proof.
  unfold at_args. rewrite eval_fill. f_equal. extensionality n. now rewrite <- (map_nth (eval v s)).
Qed.

Lemma eval_as_integer v s t : integral s -> eval v s (as_integer t) = floor (eval v s t).
Proof.
  intros. unfold as_integer. destruct (is_integer t) eqn:shape; [|easy].
  apply (is_integer_sound v t s) in shape as [k ->]; [now gather|easy].
Qed.

Lemma eval_replace r v t : forall s, integral s -> eval v s (replace r t) = eval (replaced r v) s t.
Proof.
  induction t as [|f args IH|? ? ? ? IH IHl IHu] using term_induction; intros; [easy| |].
  - cbn [eval replace]. rewrite <- (map_ext_in (fun a => eval v s (replace r a))) by auto.
    rewrite <- (map_map (replace r)). generalize (map (replace r) args). intros news.
    destruct f; try easy; simpl; rewrite map_length; destruct (replacement r _ _); try easy.
    + apply eval_at_args.
    + now rewrite eval_as_integer, eval_at_args.
  - simpl. rewrite IHl, IHu by easy. apply big_same. auto.
Qed.

(* Giving one integer variable another value *)

Fixpoint avoids (name : positive) t :=
  match t with
  | Bound _ => true
  | App (Integer other) args => negb (other =? name)%positive && forallb (avoids name) args
  | App _ args => forallb (avoids name) args
  | Big _ body lower upper => avoids name body && avoids name lower && avoids name upper
  end.

Definition setting name (k : Z) v := {|
  real_of := real_of v;
  integer_of other := if (other =? name)%positive then fun _ => k else integer_of v other
|}.

Lemma eval_setting name k v t :
  avoids name t = true -> forall s, eval (setting name k v) s t = eval v s t.
Proof.
  induction t as [|f args IH|? ? ? ? IH IHl IHu] using term_induction; [easy| |].
  - intros absent s. cbn [eval]. rewrite (map_ext_in _ (eval v s)).
    + destruct f; try easy. simpl in *. now destruct (_ =? _)%positive.
    + intros a member. apply IH; [easy|]. revert a member. apply forallb_forall.
      destruct f; try easy. now apply andb_prop in absent.
  - simpl. intros [[? ?]%andb_prop ?]%andb_prop s. rewrite IHl, IHu by easy. apply big_same. auto.
Qed.
