(* The kernel's propositions as data, and what it is for one to follow from others. *)

From Coq Require Import Lia Lra FunctionalExtensionality.
From LearningTheorems Require Export Conversions.

Inductive sign := Equal | Unequal | Below | AtMost | Above | AtLeast.

Inductive proposition :=
| Relation (r : sign) (a b : term)
| Either (p q : proposition)
| ForAll (body : proposition) (lower upper : option term).

Definition relates r : R -> R -> Prop :=
  match r with
  | Equal => eq | Unequal => fun a b => a <> b
  | Below => Rlt | AtMost => Rle | Above => Rgt | AtLeast => Rge
  end.

Definition within (lower upper : option R) (i : R) (P : Prop) : Prop :=
  match lower, upper with
  | Some a, Some b => a <= i <= b -> P
  | Some a, None => i >= a -> P
  | None, Some b => i <= b -> P
  | None, None => P
  end.

Fixpoint says v s p : Prop :=
  match p with
  | Relation r a b => relates r (eval v s a) (eval v s b)
  | Either p q => says v s p \/ says v s q
  | ForAll body lower upper =>
    forall i : Z,
      within (option_map (eval v s) lower) (option_map (eval v s) upper) i
        (says v (push (IZR i) s) body)
  end.

Definition holds v := says v outside.
Definition follows hypotheses p := forall v, Forall (holds v) hypotheses -> holds v p.

Definition opposite r :=
  match r with
  | Equal => Unequal | Unequal => Equal
  | Below => AtLeast | AtLeast => Below | Above => AtMost | AtMost => Above
  end.

(* Sets of propositions *)

Scheme Equality for sign.
#[local] Open Scope lazy_bool_scope.

Definition same_limit a b :=
  match a, b with Some a, Some b => same a b | None, None => true | _, _ => false end.

Fixpoint alike p q :=
  match p, q with
  | Relation r a b, Relation r' a' b' => sign_beq r r' &&& same a a' &&& same b b'
  | Either p q, Either p' q' => alike p p' &&& alike q q'
  | ForAll p a b, ForAll p' a' b' => alike p p' &&& same_limit a a' &&& same_limit b b'
  | _, _ => false
  end.

Lemma alike_equal p : forall q, alike p q = true -> p = q.
Proof.
  assert (limit : forall a b, same_limit a b = true -> a = b).
  { intros [] []; try easy. now intros ->%same_equal. }
  induction p; intros []; try easy; simpl; rewrite <- !andb_lazy_alt, !andb_true_iff; intros.
  all: f_equal; intuition auto using same_equal, internal_sign_dec_bl.
Qed.

Fixpoint member p ps := match ps with [] => false | q :: ps => alike p q ||| member p ps end.
Definition without (gone ps : list proposition) := filter (fun p => negb (member p gone)) ps.
Definition union ps qs := without qs ps ++ qs.

Lemma member_in p ps : member p ps = true -> In p ps.
Proof.
  induction ps as [|q]; [easy|]. simpl. destruct (alike p q) eqn:?; auto using eq_sym, alike_equal.
Qed.

Lemma all_without (P : proposition -> Prop) gone ps :
  Forall P (without gone ps) -> Forall P gone -> Forall P ps.
Proof.
  rewrite !Forall_forall. intros kept others p ?. destruct (member p gone) eqn:found.
  - auto using member_in.
  - apply kept, filter_In. now rewrite found.
Qed.

Lemma all_union (P : proposition -> Prop) ps qs :
  Forall P (union ps qs) -> Forall P ps /\ Forall P qs.
Proof. intros [? ?]%Forall_app. eauto using all_without. Qed.

(* Substitution *)

Fixpoint fill_in terms p :=
  match p with
  | Relation r a b => Relation r (fill terms a) (fill terms b)
  | Either p q => Either (fill_in terms p) (fill_in terms q)
  | ForAll p a b =>
    ForAll (fill_in (inward terms) p) (option_map (fill terms) a) (option_map (fill terms) b)
  end.

Lemma says_fill_in v p : forall s terms,
  says v s (fill_in terms p) <-> says v (fun n => eval v s (terms n)) p.
Proof.
  induction p as [|? IHp ? IHq|? IH [] []]; intros; simpl; rewrite ?eval_fill, ?IHp, ?IHq; try easy.
  all: setoid_rewrite IH; split; intros all i; generalize (all i); now rewrite eval_inward.
Qed.

Definition at_index t := fill_in (push t Bound).

Lemma holds_at v t p : holds v (at_index t p) <-> says v (push (eval v outside t) outside) p.
Proof. unfold holds, at_index. now rewrite says_fill_in, eval_pushed. Qed.

Fixpoint replace_in r p :=
  match p with
  | Relation sign a b => Relation sign (replace r a) (replace r b)
  | Either p q => Either (replace_in r p) (replace_in r q)
  | ForAll p a b => ForAll (replace_in r p) (option_map (replace r) a) (option_map (replace r) b)
  end.

Lemma says_replace_in r v p :
  forall s, integral s -> says v s (replace_in r p) <-> says (replaced r v) s p.
Proof.
  induction p as [|? IHp ? IHq|? IH [] []]; intros; simpl.
  all: rewrite ?eval_replace, ?IHp, ?IHq by easy; try easy.
  all: split; intros all i; generalize (all i); now rewrite IH by auto.
Qed.

Definition limit_avoids name limit := match limit with Some t => avoids name t | None => true end.

Fixpoint silent_on name p :=
  match p with
  | Relation _ a b => avoids name a && avoids name b
  | Either p q => silent_on name p && silent_on name q
  | ForAll p a b => silent_on name p && limit_avoids name a && limit_avoids name b
  end.

Lemma says_setting name k v p :
  silent_on name p = true -> forall s, says (setting name k v) s p <-> says v s p.
Proof.
  induction p as [|? IHp ? IHq|? IH [] []]; simpl; rewrite !andb_true_iff; intros silent s.
  all: rewrite ?eval_setting, ?IHp, ?IHq by easy; try easy.
  all: split; intros all i; generalize (all i); now rewrite IH.
Qed.

Lemma all_setting name k v ps :
  forallb (silent_on name) ps = true -> Forall (holds v) ps -> Forall (holds (setting name k v)) ps.
Proof.
  rewrite forallb_forall, !Forall_forall. intros ? all p ?. apply says_setting, all; auto.
Qed.

(* Ranges *)

Definition bounded r t limit := match limit with Some a => [Relation r t a] | None => [] end.
Definition in_range t lower upper := bounded AtLeast t lower ++ bounded AtMost t upper.

Lemma within_range v t lower upper P :
  within (option_map (eval v outside) lower) (option_map (eval v outside) upper)
    (eval v outside t) P
  <-> (Forall (holds v) (in_range t lower upper) -> P).
Proof.
  destruct lower, upper; cbn [in_range bounded app]; rewrite ?Forall_cons_iff; unfold holds; simpl.
  all: intuition auto using Rle_ge, Rge_le.
Qed.
