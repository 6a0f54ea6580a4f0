(* The kernel's expansion of a derivative, and what it needs to be the true slope. *)

From Coq Require Import Lia Lra FunctionalExtensionality.
From LearningTheorems Require Export Calculus Propositions.

(* The variable of a derivative is a bound one, which here may be any real. *)
Definition moved (n : nat) (s : indices) (x : R) : indices :=
  fun m => if (m =? n)%nat then x else s m.

Fixpoint fixed n t :=
  match t with
  | Bound m => negb (m =? n)%nat
  | App _ args => forallb (fixed n) args
  | Big _ body lower upper => fixed (S n) body && fixed n lower && fixed n upper
  end.

Lemma moved_here n s : moved n s (s n) = s.
Proof. extensionality m. unfold moved. now destruct (Nat.eqb_spec m n) as [->|]. Qed.

Lemma push_moved i n s x : push i (moved n s x) = moved (S n) (push i s) x.
Proof. extensionality m. now destruct m. Qed.

Lemma eval_fixed v x t : forall n s, fixed n t = true -> eval v (moved n s x) t = eval v s t.
Proof.
  induction t as [m|f args IH|? ? ? ? IH IHl IHu] using term_induction; intros n s; simpl.
  - unfold moved. now destruct (m =? n)%nat.
  - rewrite forallb_forall. intros. f_equal. apply map_ext_in. auto.
  - intros [[? ?]%andb_prop ?]%andb_prop. rewrite IHl, IHu by easy. apply big_same.
    intros. rewrite push_moved. auto.
Qed.

Fixpoint slope n t :=
  let over_one := binary Div (int 1) in
  if fixed n t then int 0 else
  match t with
  | Bound _ => int 1
  | App (Op f) [u] =>
    mul match f with
        | Exp => t
        | Log => over_one u
        | Sqrt => over_one (mul (int 2) t)
        | Abs => sub (mul (int 2) (unary Step u)) (int 1)
        | _ => int 0
        end (slope n u)
  | App (Op f) [u; w] =>
    let chain by_u by_w := add (mul by_u (slope n u)) (mul by_w (slope n w)) in
    let larger := unary Step (sub u w) in
    match f with
    | Add => chain (int 1) (int 1)
    | Mul => chain w u
    | Div => chain (over_one w) (binary Div (neg u) (binary Pow w (int 2)))
    | Pow => chain (mul w (binary Pow u (sub w (int 1)))) (mul t (unary Log u))
    | Max => chain larger (sub (int 1) larger)
    | Min => chain (sub (int 1) larger) larger
    | _ => int 0
    end
  | App _ _ => int 0
  | Big Sigma body lower upper => Big Sigma (slope (S n) body) lower upper
  | Big Pi body lower upper =>
    let factor := rename (push O (fun m => S (S m))) body in
    let or_one := add factor (mul (binary Delta (Bound 0) (Bound 1)) (sub (int 1) factor)) in
    Big Sigma (mul (slope (S n) body) (Big Pi or_one (rename S lower) (rename S upper))) lower upper
  end.

(* Conditions *)

Inductive need :=
| Free | Never
| Fact (p : proposition)
| Integral (t : term)
| Both (d e : need)
| Choice (d e : need)
| Every (d : need) (lower upper : term).

Fixpoint met v s d : Prop :=
  match d with
  | Free => True
  | Never => False
  | Fact p => says v s p
  | Integral t => integer (eval v s t)
  | Both d e => met v s d /\ met v s e
  | Choice d e => met v s d \/ met v s e
  | Every d lower upper =>
    forall i, (floor (eval v s lower) <= i <= floor (eval v s upper))%Z -> met v (push (IZR i) s) d
  end.

Definition provided (so : bool) d := if so then d else Never.

Lemma met_provided v s so d : met v s (provided so d) -> so = true /\ met v s d.
Proof. now destruct so. Qed.

Definition above_zero t := Fact (Relation Above t (int 0)).
Definition apart a b := Fact (Relation Unequal a b).

Definition no_pole base exponent :=
  match exponent with
  | App (Number ((Z0 | Zpos _) # 1)) _ => Free
  | _ => Fact (Either (Relation AtLeast exponent (int 0)) (Relation Unequal base (int 0)))
  end.

Lemma met_no_pole v s base exponent :
  met v s (no_pole base exponent) -> eval v s exponent >= 0 \/ eval v s base <> 0.
Proof. unfold no_pole. shapes; try exact (fun so => so); left; now apply IZR_ge. Qed.

Fixpoint smooth n t :=
  if fixed n t then Free else
  match t with
  | Bound _ => Free
  | App (Op f) [u] =>
    Both (smooth n u)
      match f with
      | Exp => Free
      | Log | Sqrt => above_zero u
      | Abs | Step => apart u (int 0)
      | _ => Never
      end
  | App (Op f) [u; w] =>
    Both (Both (smooth n u) (smooth n w))
      match f with
      | Add | Mul => Free
      | Div => apart w (int 0)
      | Pow => Choice (provided (fixed n w) (Both (Integral w) (no_pole u w))) (above_zero u)
      | Delta | Min | Max => apart u w
      | _ => Never
      end
  | App _ _ => Never
  | Big _ body lower upper =>
    provided (fixed n lower && fixed n upper) (Every (smooth (S n) body) lower upper)
  end.

Lemma slope_fixed n t : fixed n t = true -> slope n t = int 0.
Proof. destruct t; cbn [slope]; now intros ->. Qed.

Lemma minus_one a b : a + -1 * b = a - b.
Proof. ring. Qed.

Ltac by_rule rule :=
  eapply slope_same; [eapply rule|easy|]; simpl;
  rewrite ?moved_here, ?minus_one, ?(power_integer _ 2); simpl; easy || lra.

Theorem slope_sound v t : forall n s,
  met v s (smooth n t) -> has_slope (fun x => eval v (moved n s x) t) (s n) (eval v s (slope n t)).
Proof.
  induction t as [m|f args IH|kind body lower upper IH _ _] using term_induction; intros n s.
  all: cbn [smooth slope]; destruct (fixed n _) eqn:still.
  1, 3, 5: intros _; eapply slope_same; [apply slope_constant|intros; now rewrite eval_fixed|easy].
  - intros _. simpl in *. unfold moved. destruct (m =? n)%nat; [apply derivable_pt_lim_id|easy].
  - clear still. destruct f as [| | |f], args as [|u [|w []]]; try easy.
    + intros [du%IH inside]; [|now left]. destruct f; try easy; simpl in *.
      * by_rule (slope_step _ _ _ du).
      * by_rule (slope_abs _ _ _ du).
      * by_rule (slope_sqrt _ _ _ du).
      * by_rule (slope_exp _ _ _ du).
      * by_rule (slope_log _ _ _ du).
    + intros [[du%IH dw%IH] inside]; [|simpl; auto..]. destruct f; try easy.
      * by_rule (slope_plus _ _ _ _ _ du dw).
      * by_rule (slope_times _ _ _ _ _ du dw).
      * by_rule (slope_quotient _ _ _ _ _ du dw).
      * destruct inside as [[still [[k whole] defined%met_no_pole]]%met_provided|inside].
        2: by_rule (slope_real_power _ _ _ _ _ du dw).
        rewrite (slope_fixed n w still). rewrite whole in defined. simpl.
        eapply slope_same; [apply (slope_integer_power _ _ _ k du)|intros|].
        all: rewrite ?moved_here, ?eval_fixed with (t := w), ?whole, ?minus_one by easy.
        all: easy || ring.
      * by_rule (slope_delta _ _ _ _ _ du dw).
      * by_rule (slope_min _ _ _ _ _ du dw).
      * by_rule (slope_max _ _ _ _ _ du dw).
  - intros [[low up]%andb_prop each]%met_provided.
    pose proof (fun i range => IH _ _ (each i range)) as slopes. cbn [push] in slopes.
    destruct kind; simpl.
    + eapply slope_same; [apply (slope_sum _ _ _ _ _ slopes)|intros|symmetry; apply over_floors].
      rewrite !(eval_fixed v y _ n) by easy. unfold Sum. rewrite <- over_floors.
      apply over_same. intros. now rewrite push_moved.
    + eapply slope_same; [apply (slope_product _ _ _ _ _ slopes)|intros|]; unfold Sum, Product.
      * rewrite !(eval_fixed v y _ n), <- over_floors by easy.
        apply over_same. intros. now rewrite push_moved.
      * rewrite <- over_floors. apply over_same. intros k. rewrite !eval_lifted, <- over_floors.
        f_equal. apply over_same. intros i.
        rewrite <- push_moved, moved_here, eval_rename, minus_one.
        now replace (fun m => push _ _ (push O _ m)) with (push (IZR i) s)
          by (extensionality m; now destruct m).
Qed.

(* For a derivative of a derivative, the conditions of the inner one must hold nearby too. *)

Fixpoint stays n p :=
  match p with
  | Relation r a b =>
    if fixed n a && fixed n b then Free
    else match r with Unequal | Above => Both (smooth n a) (smooth n b) | _ => Never end
  | Either p q => Both (stays n p) (stays n q)
  | ForAll _ _ _ => Never
  end.

Lemma stays_sound v n s p :
  met v s (stays n p) -> says v s p -> near (s n) (fun x => says v (moved n s x) p).
Proof.
  induction p as [r a b|p IHp q IHq|]; [| |easy]; cbn [stays says].
  - destruct (_ && _) eqn:still.
    { apply andb_prop in still as []. intros. apply near_always. intros. now rewrite !eval_fixed. }
    destruct r; try easy; intros [da%slope_sound db%slope_sound] so.
    + eapply near_weaker; [apply (near_apart _ _ _ _ _ da db); now rewrite moved_here|].
      simpl. intros. lra.
    + apply (near_above _ _ _ _ _ da db). now rewrite moved_here.
  - intros [] [so%IHp|so%IHq]; try easy; eapply near_weaker; eauto.
Qed.

Fixpoint steady n d :=
  match d with
  | Free | Never => d
  | Fact p => Both d (stays n p)
  | Integral t => provided (fixed n t) d
  | Both d e => Both (steady n d) (steady n e)
  | Choice d e => Choice (steady n d) (steady n e)
  | Every d lower upper =>
    provided (fixed n lower && fixed n upper) (Every (steady (S n) d) lower upper)
  end.

Lemma steady_sound v d :
  forall n s, met v s (steady n d) -> near (s n) (fun x => met v (moved n s x) d).
Proof.
  induction d as [| |p|t|d IHd e IHe|d IHd e IHe|d IH lower upper]; intros n s; cbn [steady met].
  - intros. now apply near_always.
  - easy.
  - intros []. now apply stays_sound.
  - intros []%met_provided. apply near_always. intros. now rewrite eval_fixed.
  - intros [first%IHd second%IHe]. now apply (near_both _ _ _ _ first second).
  - intros [so%IHd|so%IHe]; eapply near_weaker; eauto.
  - intros [[]%andb_prop each]%met_provided.
    eapply near_weaker; [apply near_each; intros i range; exact (IH _ _ (each i range))|].
    intros x all i. rewrite !eval_fixed, push_moved by easy. apply all.
Qed.

Fixpoint fill_need terms d :=
  match d with
  | Free | Never => d
  | Fact p => Fact (fill_in terms p)
  | Integral t => Integral (fill terms t)
  | Both d e => Both (fill_need terms d) (fill_need terms e)
  | Choice d e => Choice (fill_need terms d) (fill_need terms e)
  | Every d lower upper => Every (fill_need (inward terms) d) (fill terms lower) (fill terms upper)
  end.

Lemma met_fill_need v d :
  forall s terms, met v s (fill_need terms d) -> met v (fun n => eval v s (terms n)) d.
Proof.
  induction d; intros s terms; simpl; rewrite ?says_fill_in, ?eval_fill; try (intuition; fail).
  intros each i range. rewrite <- eval_inward. auto.
Qed.

(* Whether the conditions are among the known facts. *)

Definition under (known : proposition -> bool) lower upper p := known (ForAll p lower upper).
Definition reliable v s (known : proposition -> bool) := forall p, known p = true -> says v s p.

Fixpoint shown known d :=
  match d with
  | Free => true
  | Never => false
  | Fact p => known p
  | Integral t => is_integer t
  | Both d e => shown known d && shown known e
  | Choice d e => shown known d || shown known e
  | Every d lower upper =>
    is_integer lower && is_integer upper && shown (under known (Some lower) (Some upper)) d
  end.

Lemma shown_sound v d :
  forall s known, integral s -> reliable v s known -> shown known d = true -> met v s d.
Proof.
  induction d as [| | | | | |d IH lower upper]; intros s known indices facts; simpl.
  all: rewrite ?andb_true_iff, ?orb_true_iff.
  all: try (intuition (easy || eauto using is_integer_sound); fail).
  intros [[[a low]%(is_integer_sound v _ s indices) [b up]%(is_integer_sound v _ s indices)] each].
  intros i. rewrite low, up. gather. intros. eapply IH; [auto| |exact each]. intros p all%facts.
  apply all. simpl. rewrite low, up. split; now apply IZR_le.
Qed.
