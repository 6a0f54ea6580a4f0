(* Ways to rewrite a term that keep its value. One that does not fit leaves the term alone.

   The kernel's normal form makes choices, such as the order of a nest of sums. The export spells
   those choices out as conversions, so that none of them has to be repeated or trusted here. *)

From Coq Require Import Lia Lra FunctionalExtensionality.
From LearningTheorems Require Export Polynomials.

Definition keeps_value (f : term -> term) :=
  forall t v s, integral s -> eval v s (f t) = eval v s t.

Record conversion := Conversion { convert : term -> term; converted : keeps_value convert }.
Arguments Conversion {_}.

Lemma keep_sound : keeps_value (fun t => t).
Proof. easy. Qed.
Definition keep := Conversion keep_sound.

Lemma then_sound first second : keeps_value (fun t => convert second (convert first t)).
Proof. intros t v s ?. now rewrite !converted. Qed.
Definition then_ first second := Conversion (then_sound first second).

Fixpoint each (cs : list conversion) args :=
  match cs, args with c :: cs, a :: args => convert c a :: each cs args | _, _ => args end.

Definition convert_parts cs t :=
  match t, cs with
  | App f args, _ => App f (each cs args)
  | Big kind body lower upper, [c; d] => Big kind (convert c body) lower (convert d upper)
  | _, _ => t
  end.

Lemma inside_sound cs : keeps_value (convert_parts cs).
Proof.
  intros [|f args|] v s ?; [easy| |]; simpl.
  - f_equal. revert args. induction cs; intros []; try easy. simpl. now rewrite converted, IHcs.
  - shapes; try easy. simpl. rewrite converted by easy. apply big_same.
    intros. apply converted. auto.
Qed.

(* The arguments of a function, or the body and the upper limit of a sum or product. *)
Definition inside cs := Conversion (inside_sound cs).

Definition vanishes (p : polynomial) := match p with [] => true | _ => false end.

Lemma vanishes_equal v s t u : vanishes (normal (sub t u)) = true -> eval v s t = eval v s u.
Proof. generalize (value_normal v (sub t u) s). destruct (normal _); simpl; easy || lra. Qed.

Lemma into_sound u : keeps_value (fun t => if vanishes (normal (sub t u)) then u else t).
Proof. intros t v s _. destruct (vanishes _) eqn:?; auto using eq_sym, vanishes_equal. Qed.

(* To a given term with the same normal form. *)
Definition into u := Conversion (into_sound u).

Definition shifted t :=
  match t with
  | Big kind body lower upper =>
    if is_integer lower && is_integer upper then
      let index := sub (add (Bound 0) (rename S lower)) (int 1) in
      let length := add (sub upper lower) (int 1) in
      Big kind (fill (push index (fun n => Bound (S n))) body) (int 1) length
    else t
  | _ => t
  end.

Lemma shift_sound : keeps_value shifted.
Proof.
  intros [| |kind body lower upper] v s ?; try easy. unfold shifted.
  destruct (_ && _) eqn:limits; [|easy]. apply andb_prop in limits as [low up].
  apply (is_integer_sound v _ s) in low as [a low], up as [b up]; try easy.
  simpl. rewrite low, up. replace (b + -1 * a + 1) with (IZR (b - a + 1)) by (gather; f_equal; lia).
  transitivity (big kind (fun i => eval v (push (IZR (i + a - 1)) s) body) 1 (b - a + 1)%Z).
  - apply big_same. intros i. rewrite eval_fill. f_equal. extensionality n.
    destruct n; [|easy]. simpl. rewrite eval_lifted, low. now gather.
  - symmetry. destruct kind; apply over_shift.
Qed.

(* A sum or product, from 1. *)
Definition shift := Conversion shift_sound.

Fixpoint summands body (count : nat) :=
  match count with
  | O => int 0
  | S before => add (summands body before) (fill (push (int (1 + Z.of_nat before)) Bound) body)
  end.

Definition unrolled t :=
  match t with
  | Big Sigma body (App (Number (1 # 1)) _) (App (Number (k # 1)) _) => summands body (Z.to_nat k)
  | _ => t
  end.

Lemma unroll_sound : keeps_value unrolled.
Proof.
  intros t v s _. unfold unrolled. shapes; try reflexivity.
  simpl. unfold Sum, over. gather. rewrite Z.sub_add.
  induction (Z.to_nat _) as [|n IH]; [easy|]. cbn -[Z.add]. now rewrite IH, eval_fill, eval_pushed.
Qed.

(* A sum from 1 to a number, written out. *)
Definition unroll := Conversion unroll_sound.

Definition swapped t :=
  match t with
  | Big Sigma (Big Sigma body c d) a b =>
    if same (rename S (rename pred c)) c && same (rename S (rename pred d)) d then
      let body := rename (push 1 (push 0 (fun n => S (S n))))%nat body in
      Big Sigma (Big Sigma body (rename S a) (rename S b)) (rename pred c) (rename pred d)
    else t
  | _ => t
  end.

Lemma swap_sound : keeps_value swapped.
Proof.
  intros [| |[] [| |[] body c d] a b] v s _; try reflexivity. unfold swapped.
  destruct (_ && _) eqn:independent; [|easy].
  apply andb_prop in independent as [low%same_equal up%same_equal].
  rewrite <- low, <- up at 2. generalize (rename pred c) (rename pred d). intros c' d'. simpl.
  set (f (i j : Z) := eval v (push (IZR j) (push (IZR i) s)) body).
  etransitivity; [|etransitivity;
    [apply (sum_swap (fun j i => f i j) (eval v s c') (eval v s d') (eval v s a) (eval v s b))|]].
  all: apply over_same; intros i; rewrite !eval_lifted; apply over_same; intros j; try easy.
  unfold f. rewrite eval_rename. f_equal. extensionality n. now destruct n as [|[]].
Qed.

(* The two outer sums, if the limits of the inner one do not depend on the outer index. *)
Definition swap := Conversion swap_sound.

Definition inverted t :=
  let inv := unary Inv in
  match t with
  | App (Op Div) [a; b] => mul a (inv b)
  | App (Op Pow) [a; App (Number (Zneg k # 1)) _] => binary Pow (inv a) (int (Zpos k))
  | App (Op Inv) [App (Op Mul) [a; b]] => mul (inv a) (inv b)
  | App (Op Inv) [App (Op Div) [a; b]] => mul (inv a) b
  | App (Op Inv) [App (Op Pow) [a; App (Number (Zneg k # 1)) _]] => binary Pow a (int (Zpos k))
  | App (Op Inv) [App (Op Pow) [a; App (Number (k # 1)) _]] => binary Pow (inv a) (int k)
  | _ => t
  end.

Lemma invert_sound : keeps_value inverted.
Proof.
  intros t v s _. unfold inverted. shapes; try reflexivity; simpl; rewrite ?power_integer; simpl.
  all: unfold Rdiv; now rewrite ?Rinv_mult, ?Rinv_inv, ?pow_inv, ?Rinv_1.
Qed.

(* Moves a reciprocal one level in. That holds at 0 too, since / 0 is 0. *)
Definition invert := Conversion invert_sound.

(* A term with its normal form, which is computed once however many steps use it. *)
Record expansion := Expansion {
  short : term;
  long : polynomial;
  expanded : forall v, value v outside long = eval v outside short
}.

Lemma expand_sound t c v : value v outside (normal (convert c t)) = eval v outside t.
Proof. now rewrite value_normal, converted. Qed.
Definition expand t c := Expansion _ _ (expand_sound t c).

Fixpoint look_up (table : list expansion) t :=
  match table with
  | [] => normal t
  | e :: rest => if same (short e) t then long e else look_up rest t
  end.

(* What cancels as it is written is never expanded. *)
Definition normal_by table t := outline (look_up table) (of_polynomial (outline atom t)).

Lemma value_normal_by v table t : value v outside (normal_by table t) = eval v outside t.
Proof.
  unfold normal_by. rewrite value_outline, eval_of_polynomial, value_outline; auto using value_atom.
  intros u. induction table as [|e]; [apply value_normal|]. cbn [look_up].
  destruct (same _ u) eqn:found; [|easy]. apply same_equal in found as <-. apply expanded.
Qed.
